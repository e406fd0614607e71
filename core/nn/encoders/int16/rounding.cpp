#include "core/nn/encoders/int16/kernels.h"

#include <algorithm>
#include <array>
#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/encoders/int16/rounding.cpp"
#include <hwy/foreach_target.h>
// That has included this file once for each instruction set, and must precede the rest.
#include <hwy/contrib/math/fast_math-inl.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stainscope::nn::int16::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, panelColumns> floats;
constexpr hn::RebindToUnsigned<decltype(floats)> integers;
constexpr hn::Rebind<std::uint16_t, decltype(floats)> shorts;
constexpr int lanes = hn::MaxLanes(floats);
using Vector = hn::Vec<decltype(floats)>;

HWY_INLINE Vector all(float value) {
    return hn::Set(floats, value);
}

HWY_INLINE Vector load(const float* from) {
    return hn::Load(floats, from);
}

/// What an integer 1 stands for, given a squared length. The floor is for rows of zeros, and keeps
/// the product of two units from underflowing.
HWY_INLINE Vector unitFor(Vector squares) {
    return hn::Sqrt(squares + all(1e-24F)) * all(1.F / 32767);
}

/// Adding 1.5 × 2²³ rounds a float, and leaves the integer in its low 16 bits.
HWY_INLINE auto rounded(Vector value, Vector stretch) {
    return hn::BitCast(integers, hn::MulAdd(value, stretch, all(0x1.8p23F)));
}

HWY_INLINE float sumOf(int columns, const auto& valueAt) {
    Vector sum = all(0);
    for (int c = 0; c < columns; c += lanes)
        sum += valueAt(c);
    return hn::ReduceSum(floats, sum);
}

/// `first` gives a row's values, and `again` gives them a second time. Rows go in groups that fit
/// the first-level cache, so that short ones need not wait for their own root and quotient.
HWY_INLINE void roundEach(int rows, const Rounded& to, const auto& first, const auto& again) {
    const auto [values, scales] = to;
    const int group = std::clamp(4096 / values.columns, 1, lanes);
    for (int top = 0; top < rows; top += group) {
        const int count = std::min(group, rows - top);
        HWY_ALIGN std::array<float, lanes> squares{};
        for (int i = 0; i < count; ++i)
            squares[i] = sumOf(values.columns, [valueAt = first(top + i)](int c) HWY_ATTR {
                const Vector value = valueAt(c);
                return value * value;
            });
        HWY_ALIGN std::array<float, lanes> units;
        HWY_ALIGN std::array<float, lanes> stretches;
        const Vector unit = unitFor(load(squares.data()));
        hn::Store(unit, floats, units.data());
        hn::Store(all(1) / unit, floats, stretches.data());

        for (int i = 0; i < count; ++i) {
            const auto valueAt = again(top + i);
            const Vector stretch = all(stretches[i]);
            auto* row = reinterpret_cast<std::uint16_t*>(values[top + i]);
            for (int c = 0; c < values.columns; c += lanes)
                hn::Store(hn::TruncateTo(shorts, rounded(valueAt(c), stretch)), shorts, row + c);
            *scales[top + i] = units[i];
        }
    }
}

HWY_INLINE auto rowsOf(Floats matrix) {
    return [matrix](int row) { return [x = matrix[row]](int c) HWY_ATTR { return load(x + c); }; };
}

/// `change` is given a row and a place in it, where its result is kept until it is rounded.
HWY_INLINE void roundChanged(Floats from, const Rounded& to, const auto& change) {
    const auto changing = [&](int row) {
        return [&change, row, x = from[row]](int c) HWY_ATTR {
            const Vector value = change(row, x + c);
            hn::Store(value, floats, x + c);
            return value;
        };
    };
    roundEach(from.rows, to, changing, rowsOf(from));
}

void plain(Floats from, const Rounded& to) {
    roundEach(from.rows, to, rowsOf(from), rowsOf(from));
}

void normalised(Floats from, const LayerNorm& norm, const Rounded& to) {
    const int width = norm.width;
    // By a row's place in its group.
    std::array<float, lanes> means{};
    std::array<float, lanes> factors{};
    const auto again = [&](int row) {
        return [x = from[row], mean = means[row % lanes], factor = factors[row % lanes],
                weight = norm.weight.data(), bias = norm.bias.data()](int c) HWY_ATTR {
            return hn::MulAdd((load(x + c) - all(mean)) * all(factor), load(weight + c),
                              load(bias + c));
        };
    };
    const auto first = [&](int row) HWY_ATTR {
        const float* x = from[row];
        const float mean = sumOf(from.columns, rowsOf(from)(row)) / width;
        const float squares = sumOf(width, [&](int c) HWY_ATTR {
            const Vector offset = load(x + c) - all(mean);
            return hn::IfThenElseZero(hn::FirstN(floats, width - c), offset * offset);
        });
        means[row % lanes] = mean;
        factors[row % lanes] = 1 / std::sqrt(squares / width + norm.epsilon);
        return again(row);
    };
    roundEach(from.rows, to, first, again);
}

/// GELU is ReLU less |x|·Φ(−|x|), which is fitted up to |x| = 4.5 to 1.6e-5, and negligible beyond.
HWY_INLINE Vector geluOf(Vector x) {
    constexpr std::array fit{-1.33021376e-05F, 1.52828889e-05F, 0.000274451624F, -0.000609935611F,
                             -0.00160372315F,  0.00756139914F,  -0.00787925813F, -0.012952893F,
                             0.0486871563F,    -0.0591186695F,  0.0274990331F};
    const Vector centred = hn::Min(hn::Abs(x), all(4.5F)) - all(2.25F);
    Vector dip = all(fit[0]);
    HWY_UNROLL(fit.size())
    for (std::size_t i = 1; i < fit.size(); ++i)
        dip = hn::MulAdd(dip, centred, all(fit[i]));
    return hn::Max(all(0), x) - dip;
}

void gelu(Floats from, const Rounded& to) {
    roundChanged(from, to, [](int, const float* x) HWY_ATTR { return geluOf(load(x)); });
}

/// For x ≤ 0. It stops short of results whose squares would be subnormal, and so slow.
HWY_INLINE Vector exponential(Vector x) {
    return hn::FastExpMinusOrZero(floats, hn::Max(all(-30), x));
}

void swiGlu(Floats from, const Rounded& to) {
    roundChanged(from, to, [half = from.columns / 2](int, const float* x) HWY_ATTR {
        const Vector gate = load(x);
        const Vector small = exponential(hn::Neg(hn::Abs(gate)));
        const Vector sigmoid = hn::IfNegativeThenElse(gate, small, all(1)) / (all(1) + small);
        return gate * sigmoid * load(x + half);
    });
}

void softmax(Floats from, const Rounded& to) {
    for (int row = 0; row < from.rows; ++row) {
        Vector largest = load(from[row]);
        for (int c = lanes; c < from.columns; c += lanes)
            largest = hn::Max(largest, load(from[row] + c));
        to.scale(row) = hn::ReduceMax(floats, largest);
    }
    roundChanged(from, to, [largest = to.scales](int row, const float* x) HWY_ATTR {
        return exponential(load(x) - all(*largest[row]));
    });
    for (int row = 0; row < from.rows; ++row)
        to.scale(row) /= sumOf(from.columns, rowsOf(from)(row));
}

void columnsAsWeights(Floats from, Weights& to) {
    to.reshape(from.columns, padded(from.rows));
    constexpr hn::Repartition<std::int16_t, decltype(floats)> pairs;
    for (int c = 0; c < from.columns; c += lanes) {
        Vector squares = all(0);
        for (int row = 0; row < from.rows; ++row)
            squares = hn::MulAdd(load(from[row] + c), load(from[row] + c), squares);
        const Vector scale = unitFor(squares);
        hn::Store(scale, floats, &to.scales[c]);

        const Vector stretch = all(1) / scale;
        const auto at = [&](int row) HWY_ATTR {
            return hn::BitCast(pairs,
                               rounded(row < from.rows ? load(from[row] + c) : all(0), stretch));
        };
        std::int16_t* panel =
            &to.panels[c / panelColumns * to.panelStride() + 2 * (c % panelColumns)];
        for (int row = 0; row < to.inputs; row += 2)
            hn::Store(hn::InterleaveEven(pairs, at(row), at(row + 1)), pairs,
                      panel + row * panelColumns);
    }
}

} // namespace
} // namespace stainscope::nn::int16::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stainscope::nn::int16 {

HWY_EXPORT(plain);
HWY_EXPORT(normalised);
HWY_EXPORT(gelu);
HWY_EXPORT(swiGlu);
HWY_EXPORT(softmax);
HWY_EXPORT(columnsAsWeights);

void roundRows(Floats from, const Rounded& to) {
    HWY_DYNAMIC_DISPATCH(plain)(from, to);
}

void roundNormalised(Floats from, const LayerNorm& norm, const Rounded& to) {
    HWY_DYNAMIC_DISPATCH(normalised)(from, norm, to);
}

void roundGelu(Floats from, const Rounded& to) {
    HWY_DYNAMIC_DISPATCH(gelu)(from, to);
}

void roundSwiGlu(Floats from, const Rounded& to) {
    HWY_DYNAMIC_DISPATCH(swiGlu)(from, to);
}

void roundSoftmax(Floats from, const Rounded& to) {
    HWY_DYNAMIC_DISPATCH(softmax)(from, to);
}

void packColumns(Floats from, Weights& to) {
    HWY_DYNAMIC_DISPATCH(columnsAsWeights)(from, to);
}

} // namespace stainscope::nn::int16
#endif
