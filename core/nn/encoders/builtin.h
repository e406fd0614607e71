#pragma once

#include "core/nn/encoders/encoder.h"

#include <memory>

namespace stainscope::nn {

/// Part of its identity: raise it when the features change.
constexpr int builtinEncoderVersion = 1;

/// Describes a patch by the amount, texture and clustering of haematoxylin, eosin and DAB. It needs
/// no weights, and gives the same features for a patch mirrored or turned by right angles.
std::unique_ptr<Encoder> makeBuiltinEncoder();

} // namespace stainscope::nn
