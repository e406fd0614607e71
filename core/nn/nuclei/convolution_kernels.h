#pragma once

#include "core/nn/layers/lanes.h"

// The backbone's two rounds of convolution, ReLU and 2 × 2 max-pooling, a nucleus at a time so that
// all stays in the cache. Images are rows × columns × channels.
namespace stainscope::nn::kernels {

/// Forward, each tap's weights lie in so many floats, whatever a layer's number of outputs.
constexpr int paddedOutputs = 3 * Lanes::count;

template <int Kernel, int Inputs, int Outputs>
struct Layer {
    static constexpr int kernel = Kernel;
    static constexpr int inputs = Inputs;
    static constexpr int outputs = Outputs;
    /// The values under one row of the kernel, which lie side by side.
    static constexpr int row = Kernel * Inputs;
    static constexpr int paddedRow = (row + Lanes::count - 1) / Lanes::count * Lanes::count;
    /// Outputs × kernel × paddedRow for the weights, then paddedOutputs for the biases.
    static constexpr int gradientSize = Outputs * Kernel * paddedRow + paddedOutputs;

    static constexpr int pooledSide(int side) { return (side - Kernel + 1) / 2; }
    static constexpr int pooledSize(int side) {
        return pooledSide(side) * pooledSide(side) * Outputs;
    }
};

using First = Layer<4, 3, 36>;
using Second = Layer<3, First::outputs, 48>;

/// What lies between the layers, with room for a last vector that overshoots.
constexpr int hiddenSize(int side) {
    return (First::pooledSize(side) / Lanes::count + 2) * Lanes::count;
}

/// How the forward pass multiplies. A processor that can take one path can take those before it.
enum class Path {
    /// Floats, with few enough sums at a time for the registers of any processor.
    Narrow,
    /// Floats, for AVX-512.
    Wide,
    /// bfloat16.
    Half,
};

Path fastestPath();

struct ForwardWeights {
    /// Floats as taps × paddedOutputs, or bfloat16 as pairs of taps × paddedOutputs × 2.
    const void* first;
    const void* second;
    /// paddedOutputs floats each.
    const float* firstBias;
    const float* secondBias;
    Path path;
};

/// One nucleus. A pooled value tells in its two lowest bits which corner of its cell won.
struct Activations {
    int side;
    const float* image;
    float* hidden;
    float* output;
};

void forward(const Activations& nucleus, const ForwardWeights& weights);

/// Adds to `gradients`: First's, then Second's. Only the corners that won are visited, which is at
/// most a quarter of the work. `secondWeights` is outputs × kernel × paddedRow.
void backward(const Activations& nucleus, const float* outputGradient, const float* secondWeights,
              float* gradients);

} // namespace stainscope::nn::kernels
