#pragma once

#include "core/base/progress.h"
#include "core/nn/encoders/encoder.h"
#include "core/pipeline/case_slides.h"

#include <functional>
#include <vector>

namespace stainscope {

/// The patches of one slide that could be read, and a row of features for each.
struct PatchFeatures {
    PatchGrid grid;
    int width = 0;
    std::vector<float> values;
    std::size_t damagedPatches = 0;
};

/// Throws an Error if the slide did not open, or has no µm/px to cut patches by.
void requireUsable(const CaseSlide& slide);

/// Gives the encoder, after loading it if need be.
using EncoderSource = std::function<nn::Encoder&()>;

/// Lays patches on a prepared slide, and encodes those that the cache lacks. What is done is kept
/// even if the job is cancelled.
PatchFeatures encodePatches(const Project& project, const CaseSlide& slide,
                            const EncoderSource& encoder, const Progress& progress);

/// Whether encodePatches() would succeed for a prepared slide with no patch left to encode.
bool arePatchesEncoded(const Project& project, const CaseSlide& slide);

} // namespace stainscope
