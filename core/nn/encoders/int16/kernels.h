#pragma once

#include "core/nn/encoders/int16/matrices.h"

#include <array>

// That leaves SSE2, AVX2, AVX-512, and AVX-512 with VNNI: the others add nothing that is used here.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SSE4 | HWY_AVX3_ZEN4 | HWY_AVX3_SPR | HWY_AVX10_2)

// Each is compiled for several instruction sets, of which Highway picks the best at run time. All
// matrices have a multiple of `panelColumns` columns.
namespace stainscope::nn::int16 {

/// What is done with a result as it is stored.
struct Finish {
    /// To what the destination holds.
    bool add = false;
    bool relu = false;
};

/// `rows` times as many of the outputs of `weights` as `to` has columns, plus their bias.
void multiply(const Rounded& rows, const Weights& weights, Floats to, Finish finish = {},
              int firstOutput = 0);

void roundRows(Floats from, const Rounded& to);

struct LayerNorm {
    /// Without the spare columns.
    int width = 0;
    float epsilon = 0;
    AlignedVector<float> weight;
    AlignedVector<float> bias;
};

void roundNormalised(Floats from, const LayerNorm& norm, const Rounded& to);

// These three overwrite `from`.
void roundGelu(Floats from, const Rounded& to);
/// SiLU of the first half of the columns, times the second half.
void roundSwiGlu(Floats from, const Rounded& to);
void roundSoftmax(Floats from, const Rounded& to);

/// Makes weights whose outputs are the columns of `from`, and whose inputs are its rows.
void packColumns(Floats from, Weights& to);

/// Winograd's F(2×2, 3×3) convolves a tile of 2 × 2 pixels with 16 products in place of 36.
constexpr int winogradProducts = 16;

/// From the 4 × 4 pixels around a tile, by rows, to the left sides of its products.
void winogradInput(const std::array<const float*, 16>& pixels, Floats to);
/// From the products of a tile to its 2 × 2 pixels.
void winogradOutput(Floats products, const std::array<float*, 4>& pixels, Finish finish);

/// `to` becomes the largest of the rows of `from` and itself.
void keepLargest(Floats from, float* to);

} // namespace stainscope::nn::int16
