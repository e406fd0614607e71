#include "core/nn/encoders/each_patch.h"

#include <ATen/Parallel.h>

#include <algorithm>
#include <atomic>
#include <vector>

namespace stainscope::nn {

int workerCount() {
    return at::get_num_threads();
}

void forEachPatch(int patches, const Encoder::PatchReader& read, const PatchWork& work) {
    std::atomic<int> next = 0;
    at::parallel_for(0, std::min(patches, workerCount()), 1, [&](std::int64_t worker, auto) {
        std::vector<std::uint8_t> pixels(encoderPatchBytes);
        for (int patch = next++; patch < patches; patch = next++) {
            read(patch, pixels);
            work(static_cast<int>(worker), patch, pixels);
        }
    });
}

} // namespace stainscope::nn
