#pragma once

#include "core/nn/encoders/int16/kernels.h"
#include "core/nn/encoders/networks.h"

#include <ATen/core/Tensor.h>

#include <array>
#include <functional>
#include <span>

namespace stainscope::nn::int16 {

/// One thread's memory.
struct Workspace {
    /// For a network, to hand results from layer to layer.
    std::array<Buffer<float>, 4> between;
    /// For any step, until it returns.
    Buffer<float> gathered;
    Buffer<float> products;
    RoundedBuffer rounded;
    /// Of one head of attention.
    Weights keys;
    Weights values;
};

/// A square, with a row of channels for each pixel and no gaps between them.
struct Image {
    int side = 0;
    Floats pixels;

    [[nodiscard]] float* at(int y, int x) const { return pixels[y * side + x]; }
    [[nodiscard]] bool contains(int y, int x) const {
        return y >= 0 && y < side && x >= 0 && x < side;
    }
};

/// A network from a normalised RGB image to its features. Any number of threads may run it.
struct Forward {
    int width = 0;
    std::function<void(const Image&, Workspace&, std::span<float> features)> run;
};

Forward forwardOf(network::VisionTransformer network);
Forward forwardOf(const network::ResNet& network);

/// Fills up one dimension with zeros, to a multiple of `panelColumns`.
at::Tensor paddedAlong(const at::Tensor& tensor, int dimension);

Floats floatsOf(const at::Tensor& matrix);

/// Makes weights whose outputs are the rows, and as many spare ones as it takes. Leaves the bias.
void packRows(const Rounded& rows, Weights& to);

Weights pack(const network::Linear& layer);

} // namespace stainscope::nn::int16
