#pragma once

#include "core/base/progress.h"
#include "core/slide/slide.h"

#include <cstdint>
#include <span>
#include <vector>

namespace stainscope {

/// A square of `side` pixels around each centre, in the centres' order: count × side × side × RGB.
/// One of its pixels spans `downsample` level-0 pixels: the model's µm/px over the slide's. Past
/// the slide's edge the tissue is mirrored. Reads each part of the slide once, on all cores.
std::vector<std::uint8_t> cutNucleusPatches(const Slide& slide, std::span<const SlidePoint> centres,
                                            int side, double downsample,
                                            const Progress& progress = {});

} // namespace stainscope
