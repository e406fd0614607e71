#pragma once

#include <cstddef>
#include <random>
#include <utility>
#include <vector>

// The standard fixes what its engines give, but not its distributions or std::shuffle.

namespace stainscope {

/// The bias of the remainder is below 2⁻³² for any count of patients.
inline std::size_t drawBelow(std::size_t count, std::mt19937_64& engine) {
    return engine() % count;
}

template <class Value>
void shuffle(std::vector<Value>& values, std::mt19937_64& engine) {
    for (std::size_t left = values.size(); left > 1; --left)
        std::swap(values[left - 1], values[drawBelow(left, engine)]);
}

} // namespace stainscope
