#include "core/nn/layers/graph_attention.h"

#include <ATen/ATen.h>
#include <torch/autograd.h>

namespace stainscope::nn {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

/// The edges into a run of nodes, so that each softmax lies within one chunk.
struct Chunk {
    std::int64_t firstNode = 0;
    std::int64_t nodes = 0;
    at::Tensor sources;
    /// Counted from `firstNode`.
    at::Tensor targets;
};

void forEachChunk(const Graph& graph, std::int64_t edgesAtOnce, at::Device device,
                  const auto& visit) {
    const at::Tensor sources = graph.sources.to(device, at::kLong);
    const at::Tensor targets = graph.targets().to(device, at::kLong);
    const auto* firstEdge = graph.firstEdge.data_ptr<std::int32_t>();
    for (std::int64_t begin = 0, end = 0; begin < graph.nodeCount(); begin = end) {
        end = begin + 1;
        while (end < graph.nodeCount() && firstEdge[end + 1] - firstEdge[begin] <= edgesAtOnce)
            ++end;
        visit(Chunk{begin, end - begin, sources.slice(0, firstEdge[begin], firstEdge[end]),
                    targets.slice(0, firstEdge[begin], firstEdge[end]) - begin});
    }
}

/// `left` has a row for each edge of the chunk, and `right` one for each of its nodes.
Attended attendWithin(const Chunk& chunk, const at::Tensor& left, const at::Tensor& right,
                      const at::Tensor& direction) {
    const auto sumByTarget = [&](const at::Tensor& rows) {
        // Unlike index_add, this adds in a fixed order on a GPU.
        return rows.new_zeros({chunk.nodes, rows.size(1)}).index_put({chunk.targets}, rows, true);
    };
    const at::Tensor l = left.unflatten(1, direction.sizes());
    const at::Tensor r = right.index({chunk.targets}).view_as(l);
    const at::Tensor logits = (at::leaky_relu(l + r, leakySlope) * direction).sum(2);
    const at::Tensor highest = logits.new_zeros({chunk.nodes, logits.size(1)})
                                   .scatter_reduce(0, chunk.targets.unsqueeze(1).expand_as(logits),
                                                   logits.detach(), "amax", false);
    const at::Tensor powers = (logits - highest.index({chunk.targets})).exp();
    const at::Tensor weights = powers / sumByTarget(powers).index({chunk.targets});
    return {sumByTarget((weights.unsqueeze(2) * l).mean(1)), weights};
}

/// The backward pass computes each chunk again rather than keep it.
struct ChunkedAttention : torch::autograd::Function<ChunkedAttention> {
    static variable_list forward(AutogradContext* context, const at::Tensor& left,
                                 const at::Tensor& right, const at::Tensor& direction,
                                 const Graph& graph, std::int64_t edgesAtOnce) {
        variable_list outputs;
        variable_list weightsByChunk;
        forEachChunk(graph, edgesAtOnce, left.device(), [&](const Chunk& chunk) {
            const Attended part =
                attendWithin(chunk, left.index({chunk.sources}),
                             right.narrow(0, chunk.firstNode, chunk.nodes), direction);
            outputs.push_back(part.nodes);
            weightsByChunk.push_back(part.weights);
        });
        const at::Tensor weights = at::cat(weightsByChunk);
        context->save_for_backward({left, right, direction, graph.firstEdge, graph.sources});
        context->saved_data["edgesAtOnce"] = edgesAtOnce;
        context->mark_non_differentiable({weights});
        return {at::cat(outputs), weights};
    }

    static variable_list backward(AutogradContext* context, const variable_list& incoming) {
        const auto saved = context->get_saved_variables();
        at::Tensor left = at::zeros_like(saved[0]);
        const at::Tensor right = at::zeros_like(saved[1]);
        const at::Tensor direction = at::zeros_like(saved[2]);
        const auto differentiate = [&](const Chunk& chunk) {
            const auto rowsOf = [&](const at::Tensor& all) {
                return all.narrow(0, chunk.firstNode, chunk.nodes);
            };
            const variable_list inputs{saved[0].detach().index({chunk.sources}).requires_grad_(),
                                       rowsOf(saved[1]).detach().requires_grad_(),
                                       saved[2].detach().requires_grad_()};
            const at::AutoGradMode recording(true);
            const auto parts =
                torch::autograd::grad({attendWithin(chunk, inputs[0], inputs[1], inputs[2]).nodes},
                                      inputs, {rowsOf(incoming[0])});
            left.index_put_({chunk.sources}, parts[0], true);
            rowsOf(right).copy_(parts[1]);
            direction.add_(parts[2]);
        };
        forEachChunk({saved[3], saved[4]}, context->saved_data["edgesAtOnce"].toInt(),
                     left.device(), differentiate);
        return {left, right, direction, {}, {}};
    }
};

} // namespace

Attended attendInChunks(const at::Tensor& left, const at::Tensor& right,
                        const at::Tensor& direction, const Graph& graph,
                        std::int64_t chunkElements) {
    const auto results =
        ChunkedAttention::apply(left, right, direction, graph, chunkElements / direction.numel());
    return {results[0], results[1]};
}

} // namespace stainscope::nn
