#pragma once

#include "core/nn/encoders/encoder.h"
#include "core/nn/encoders/networks.h"

#include <memory>

// Encoders that multiply 16-bit integers. A processor does that twice as fast as float32, whether
// or not it has bfloat16, which is no faster and too coarse to keep the features.
namespace stainscope::nn::int16 {

/// All but those with grouped convolutions.
bool supports(const network::Network& network);

/// Each patch is computed by one thread, so features depend on neither batches nor threads.
std::unique_ptr<Encoder> makeEncoder(network::Network network, const Normalisation& normalisation);

} // namespace stainscope::nn::int16
