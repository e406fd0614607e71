#include "core/nn/encoders/int16/kernels.h"

#include <array>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/encoders/int16/image_kernels.cpp"
#include <hwy/foreach_target.h>
// That has included this file once for each instruction set, and must precede the rest.
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stainscope::nn::int16::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, panelColumns> floats;
constexpr int lanes = hn::MaxLanes(floats);
using Vector = hn::Vec<decltype(floats)>;

// The matrices Bᵀ and Aᵀ of Lavin and Gray's "Fast algorithms for convolutional neural networks",
// each applied along the rows and then down the columns.
HWY_INLINE std::array<Vector, 4> spread(Vector a, Vector b, Vector c, Vector d) {
    return {a - c, b + c, c - b, b - d};
}

HWY_INLINE std::array<Vector, 2> gather(Vector a, Vector b, Vector c, Vector d) {
    return {a + b + c, b - c - d};
}

void tileInput(const std::array<const float*, 16>& pixels, Floats to) {
    for (int c = 0; c < to.columns; c += lanes) {
        const auto at = [&](int pixel) HWY_ATTR { return hn::Load(floats, pixels[pixel] + c); };
        const auto row = [&](int y) HWY_ATTR {
            return spread(at(4 * y), at(4 * y + 1), at(4 * y + 2), at(4 * y + 3));
        };
        const std::array rows{row(0), row(1), row(2), row(3)};
        HWY_UNROLL(4)
        for (int x = 0; x < 4; ++x) {
            const auto column = spread(rows[0][x], rows[1][x], rows[2][x], rows[3][x]);
            HWY_UNROLL(4)
            for (int y = 0; y < 4; ++y)
                hn::Store(column[y], floats, to[4 * y + x] + c);
        }
    }
}

void tileOutput(Floats products, const std::array<float*, 4>& pixels, Finish finish) {
    for (int c = 0; c < products.columns; c += lanes) {
        const auto at = [&](int i) HWY_ATTR { return hn::Load(floats, products[i] + c); };
        const auto row = [&](int y) HWY_ATTR {
            return gather(at(4 * y), at(4 * y + 1), at(4 * y + 2), at(4 * y + 3));
        };
        const std::array rows{row(0), row(1), row(2), row(3)};
        HWY_UNROLL(4)
        for (int pixel = 0; pixel < 4; ++pixel) {
            const int x = pixel % 2;
            Vector value = gather(rows[0][x], rows[1][x], rows[2][x], rows[3][x])[pixel / 2];
            if (finish.add)
                value += hn::Load(floats, pixels[pixel] + c);
            if (finish.relu)
                value = hn::Max(hn::Zero(floats), value);
            hn::Store(value, floats, pixels[pixel] + c);
        }
    }
}

void largest(Floats from, float* to) {
    for (int row = 0; row < from.rows; ++row)
        for (int c = 0; c < from.columns; c += lanes)
            hn::Store(hn::Max(hn::Load(floats, to + c), hn::Load(floats, from[row] + c)), floats,
                      to + c);
}

} // namespace
} // namespace stainscope::nn::int16::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stainscope::nn::int16 {

HWY_EXPORT(tileInput);
HWY_EXPORT(tileOutput);
HWY_EXPORT(largest);

void winogradInput(const std::array<const float*, 16>& pixels, Floats to) {
    HWY_DYNAMIC_DISPATCH(tileInput)(pixels, to);
}

void winogradOutput(Floats products, const std::array<float*, 4>& pixels, Finish finish) {
    HWY_DYNAMIC_DISPATCH(tileOutput)(products, pixels, finish);
}

void keepLargest(Floats from, float* to) {
    HWY_DYNAMIC_DISPATCH(largest)(from, to);
}

} // namespace stainscope::nn::int16
#endif
