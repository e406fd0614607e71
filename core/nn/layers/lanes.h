#pragma once

#include <cstring>

namespace stainscope::nn {

/// Sixteen floats, which the compiler maps to whatever vector registers its target has.
struct Lanes {
    static constexpr int count = 16;
    using Vector [[gnu::vector_size(count * sizeof(float))]] = float;

    Vector v;

    [[gnu::always_inline]] static Lanes at(const float* source) {
        Lanes lanes{};
        std::memcpy(&lanes.v, source, sizeof(Vector));
        return lanes;
    }

    [[gnu::always_inline]] void addTo(float* target) const {
        const Vector total = at(target).v + v;
        std::memcpy(target, &total, sizeof(Vector));
    }

    [[gnu::always_inline]] float sum() const {
        const auto eight = __builtin_shufflevector(v, v, 0, 1, 2, 3, 4, 5, 6, 7) +
                           __builtin_shufflevector(v, v, 8, 9, 10, 11, 12, 13, 14, 15);
        const auto four = __builtin_shufflevector(eight, eight, 0, 1, 2, 3) +
                          __builtin_shufflevector(eight, eight, 4, 5, 6, 7);
        return (four[0] + four[2]) + (four[1] + four[3]);
    }
};

} // namespace stainscope::nn
