#pragma once

#include "core/nn/encoders/encoder.h"

#include <cstdint>
#include <functional>
#include <span>

namespace stainscope::nn {

/// The threads that Torch allows the calling thread.
int workerCount();

using PatchWork = std::function<void(int worker, int patch, std::span<const std::uint8_t> pixels)>;

/// Each worker takes the next patch, reads it and works on it, so that none waits for the slide or
/// for a slower core.
void forEachPatch(int patches, const Encoder::PatchReader& read, const PatchWork& work);

} // namespace stainscope::nn
