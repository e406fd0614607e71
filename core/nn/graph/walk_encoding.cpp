#include "core/nn/graph/walk_encoding.h"

#include "core/nn/graph/neighbour_sum.h"

#include <ATen/ops/bincount.h>
#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>

#include <algorithm>

namespace stainscope::nn {

at::Tensor walkEncoding(const Graph& graph, int length, at::Device device,
                        const Progress& progress) {
    const std::int64_t nodes = graph.nodeCount();
    // So many walks at once that a CPU's cache holds them, or that a GPU is busy.
    const std::int64_t walksAtOnce = device.is_cpu() ? 64 : 1024;
    const Graph onDevice{graph.firstEdge.to(device), graph.sources.to(device)};
    const at::Tensor stepChance =
        at::bincount(onDevice.sources, {}, nodes).to(at::kFloat).reciprocal().unsqueeze(1);

    const at::Tensor encoding = at::empty({nodes, length}, stepChance.options());
    for (std::int64_t first = 0; first < nodes && length > 0; first += walksAtOnce) {
        progress.report(static_cast<double>(first) / static_cast<double>(nodes));
        const std::int64_t walks = std::min(walksAtOnce, nodes - first);
        // Column w says where the walk from node first + w is.
        at::Tensor chances = at::zeros({nodes, walks}, encoding.options());
        chances.diagonal(-first).fill_(1);
        for (int step = 0; step < length; ++step) {
            chances = sumOverNeighbours(chances.mul_(stepChance), onDevice);
            encoding.narrow(0, first, walks).select(1, step).copy_(chances.diagonal(-first));
        }
    }
    return encoding.cpu();
}

} // namespace stainscope::nn
