#pragma once

#include "core/nn/random.h"
#include "core/nn/training/trainer.h"

#include <span>
#include <vector>

namespace stainscope::nn {

/// std::shuffle differs between standard libraries.
void shuffle(std::vector<std::size_t>& cases, Random& random);

/// As many cases as there are in `cases`, in random order and with all classes equally often.
std::vector<std::size_t> drawEpoch(std::span<const std::size_t> cases, std::span<const int> labels,
                                   Random& random);

/// The index of the epoch whose weights are kept.
std::size_t bestEpoch(std::span<const EpochReport> epochs, Selection selection);

/// Since the last gain in validation loss, accuracy or AUC.
int epochsWithoutGain(std::span<const EpochReport> epochs);

} // namespace stainscope::nn
