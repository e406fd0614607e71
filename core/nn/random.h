#pragma once

#include <ATen/core/Tensor.h>

#include <cstdint>
#include <initializer_list>
#include <random>

namespace stainscope::nn {

/// One network's own random numbers. Torch's global ones would tie its result to other threads.
class Random {
public:
    explicit Random(std::initializer_list<std::uint64_t> seeds);

    /// From 0 to `count` − 1, the same with every standard library.
    std::size_t index(std::size_t count) { return engine_() % count; }

    /// Between ±`bound`, on the device of `like` and in its shape.
    at::Tensor uniform(const at::Tensor& like, double bound);

private:
    std::mt19937_64 engine_;
};

} // namespace stainscope::nn
