#include "core/nn/encoders/int16/kernels.h"

#include <algorithm>
#include <array>
#include <limits>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/nn/encoders/int16/product.cpp"
#include <hwy/foreach_target.h>
// That has included this file once for each instruction set, and must precede the rest.
#include <hwy/cache_control.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stainscope::nn::int16::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, panelColumns> floats;
constexpr hn::RebindToSigned<decltype(floats)> sums;
constexpr hn::Repartition<std::int16_t, decltype(floats)> pairs;
constexpr int lanes = hn::MaxLanes(floats);

/// A tile's sums take 24 of 32 registers, or 12 of 16.
constexpr int tileRows = 6;
constexpr int tileVectors = HWY_REGISTERS >= 32 ? 4 : 2;

struct Product {
    const Rounded& rows;
    const Weights& weights;
    Floats to;
    Finish finish;
    int firstOutput;
};

/// While one strip of weights is used, the next is fetched from main memory, evenly over the time.
struct Lookahead {
    const std::int16_t* next;
    std::ptrdiff_t step;
};

template <int Rows, int Vectors>
HWY_INLINE void store(const Product& product, int row, int column,
                      const std::array<hn::Vec<decltype(sums)>, Rows * Vectors>& tile) {
    const int output = product.firstOutput + column;
    const float* scales = &product.weights.scales[output];
    const float* bias = &product.weights.bias[output];
    const auto [add, relu] = product.finish;
    const auto least = hn::Set(floats, relu ? 0 : std::numeric_limits<float>::lowest());
    HWY_UNROLL(Rows)
    for (int r = 0; r < Rows; ++r) {
        const auto rowScale = hn::Set(floats, product.rows.scale(row + r));
        float* to = product.to[row + r] + column;
        HWY_UNROLL(Vectors)
        for (int v = 0; v < Vectors; ++v) {
            auto value = hn::MulAdd(hn::ConvertTo(floats, tile[r * Vectors + v]) * rowScale,
                                    hn::Load(floats, scales + v * lanes),
                                    hn::Load(floats, bias + v * lanes));
            if (add)
                value += hn::Load(floats, to + v * lanes);
            hn::Store(hn::Max(least, value), floats, to + v * lanes);
        }
    }
}

template <int Rows, int Vectors>
HWY_NOINLINE void multiplyTile(const Product& product, int row, int column, Lookahead& lookahead) {
    const Weights& weights = product.weights;
    const int output = product.firstOutput + column;
    const std::ptrdiff_t panelStride = weights.panelStride();
    const std::int16_t* right =
        &weights.panels[output / panelColumns * panelStride + 2 * (output % panelColumns)];
    const Matrix<std::int16_t> left = product.rows.values.someRows(row, Rows);
    for (int r = 0; r < Rows; ++r)
        for (int c = 0; c < Vectors * lanes; c += panelColumns)
            hwy::Prefetch(product.to[row + r] + column + c);

    std::array<hn::Vec<decltype(sums)>, Rows * Vectors> even;
    // Only some processors keep the second product of a pair apart.
    std::array<hn::Vec<decltype(sums)>, Rows * Vectors> odd;
    HWY_UNROLL(Rows * Vectors)
    for (int i = 0; i < Rows * Vectors; ++i)
        even[i] = odd[i] = hn::Zero(sums);

    auto [next, step] = lookahead;
    HWY_UNROLL(1)
    for (std::ptrdiff_t k = 0; k < left.columns; k += 2, right += 2 * panelColumns, next += step) {
        __builtin_prefetch(next, 0, 2);
        std::array<hn::Vec<decltype(pairs)>, Vectors> b;
        HWY_UNROLL(Vectors)
        for (int v = 0; v < Vectors; ++v)
            b[v] = hn::Load(pairs, right + v * lanes / panelColumns * panelStride +
                                       2 * (v * lanes % panelColumns));
        HWY_UNROLL(Rows)
        for (int r = 0; r < Rows; ++r) {
            std::int32_t pair = 0;
            hwy::CopyBytes<sizeof pair>(left[r] + k, &pair);
            const auto a = hn::BitCast(pairs, hn::Set(sums, pair));
            HWY_UNROLL(Vectors)
            for (int v = 0; v < Vectors; ++v)
                even[r * Vectors + v] = hn::ReorderWidenMulAccumulate(
                    sums, a, b[v], even[r * Vectors + v], odd[r * Vectors + v]);
        }
    }
    lookahead.next = next;

    HWY_UNROLL(Rows * Vectors)
    for (int i = 0; i < Rows * Vectors; ++i)
        even[i] = hn::RearrangeToOddPlusEven(even[i], odd[i]);
    store<Rows, Vectors>(product, row, column, even);
}

template <int Rows, int Vectors>
HWY_INLINE void multiplyRows(const Product& product, int row, int column, Lookahead& lookahead) {
    for (; row + Rows <= product.to.rows; row += Rows)
        multiplyTile<Rows, Vectors>(product, row, column, lookahead);
    if constexpr (Rows > 1)
        multiplyRows<Rows - 1, Vectors>(product, row, column, lookahead);
}

/// All rows, by weights that stay in the second-level cache meanwhile.
template <int Vectors>
void multiplyStrip(const Product& product, int column) {
    const Weights& weights = product.weights;
    const int stripPanels = padded(Vectors * lanes) / panelColumns;
    const int nextPanel = (product.firstOutput + column) / panelColumns + stripPanels;
    const int panelsAhead = std::min(stripPanels, weights.outputs / panelColumns - nextPanel);
    const int tiles = (product.to.rows + tileRows - 1) / tileRows;
    // With few tiles, every cache line cannot be fetched: the processor's own guess does better.
    const int step = 2 * panelColumns * panelsAhead / std::max(tiles, stripPanels);
    Lookahead lookahead{weights.panels.data() + nextPanel * weights.panelStride(), step};
    multiplyRows<tileRows, Vectors>(product, 0, column, lookahead);
}

void multiplyAll(const Rounded& rows, const Weights& weights, Floats to, Finish finish,
                 int firstOutput) {
    const Product product{rows, weights, to, finish, firstOutput};
    int column = 0;
    for (; column + tileVectors * lanes <= to.columns; column += tileVectors * lanes)
        multiplyStrip<tileVectors>(product, column);
    if constexpr (tileVectors * lanes > panelColumns)
        for (; column < to.columns; column += lanes)
            multiplyStrip<1>(product, column);
}

} // namespace
} // namespace stainscope::nn::int16::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stainscope::nn::int16 {

HWY_EXPORT(multiplyAll);

void multiply(const Rounded& rows, const Weights& weights, Floats to, Finish finish,
              int firstOutput) {
    HWY_DYNAMIC_DISPATCH(multiplyAll)(rows, weights, to, finish, firstOutput);
}

} // namespace stainscope::nn::int16
#endif
