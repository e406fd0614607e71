#include "core/nn/encoders/int16/convolution.h"

#include "core/nn/encoders/encoder.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <array>
#include <utility>

namespace stainscope::nn::int16 {
namespace {

/// Whole tiles of multiply(), and all 49 of a 14 × 14 image at once.
constexpr int winogradTilesAtOnce = 54;

/// From outputs × 3 × 3 × inputs, with spare outputs.
network::Linear winogradLayer(const at::Tensor& kernel, const at::Tensor& bias) {
    const at::Tensor g =
        at::tensor({2.F, 0.F, 0.F, 1.F, 1.F, 1.F, 1.F, -1.F, 1.F, 0.F, 0.F, 2.F}).view({4, 3}) / 2;
    const at::Tensor biases = at::zeros({winogradProducts, bias.size(0)});
    // This product is added once to each pixel of a tile.
    biases[5].copy_(bias);
    return {at::einsum("ay,bx,oyxi->aboi", {g, g, kernel}).flatten(0, 2), biases.flatten()};
}

} // namespace

Convolution::Convolution(const network::Convolution& layer, int inputSide)
    : kernel_(static_cast<int>(layer.weight.size(2))), stride_(layer.stride),
      padding_(layer.padding), outputSide_((inputSide + 2 * padding_ - kernel_) / stride_ + 1),
      outputs_(padded(layer.weight.size(0))),
      usesWinograd_(kernel_ == 3 && stride_ == 1 && inputSide % 2 == 0) {
    at::Tensor kernel = layer.weight.permute({0, 2, 3, 1});
    if (inputSide != encoderPixels)
        kernel = paddedAlong(kernel, 3);
    weights_ =
        pack(usesWinograd_ ? winogradLayer(paddedAlong(kernel, 0), paddedAlong(layer.bias, 0))
                           : network::Linear{kernel.flatten(1), layer.bias});
}

Image Convolution::outputIn(Buffer<float>& buffer) const {
    return {outputSide_, buffer.shaped(outputSide_ * outputSide_, outputs_)};
}

void Convolution::operator()(const Image& from, const Image& to, Finish finish,
                             Workspace& workspace) const {
    if (usesWinograd_)
        byWinograd(from, to, finish, workspace);
    else
        byWindows(from, to, finish, workspace);
}

void Convolution::gatherWindow(const Image& from, int pixel, float* to) const {
    const int channels = from.pixels.columns;
    const int top = pixel / outputSide_ * stride_ - padding_;
    const int left = pixel % outputSide_ * stride_ - padding_;
    if (!from.contains(top, left) || !from.contains(top + kernel_ - 1, left + kernel_ - 1))
        std::fill_n(to, weights_.inputs, 0.F);
    const int first = std::max(left, 0);
    const int count = std::min(left + kernel_, from.side) - first;
    for (int y = std::max(top, 0); y < std::min(top + kernel_, from.side); ++y)
        std::copy_n(from.at(y, first), count * channels,
                    to + ((y - top) * kernel_ + first - left) * channels);
}

void Convolution::byWindows(const Image& from, const Image& to, Finish finish,
                            Workspace& workspace) const {
    // Rows that take about as much of the cache as the weights do.
    const int rowsAtOnce = std::max(outputs_ / 48, 2) * 48;
    const bool isPointwise = kernel_ == 1 && stride_ == 1;
    const Floats window = workspace.gathered.shaped(1, weights_.inputs);
    std::fill_n(window.data, window.columns, 0.F);
    for (int first = 0; first < to.pixels.rows; first += rowsAtOnce) {
        const int count = std::min(rowsAtOnce, to.pixels.rows - first);
        const Rounded rows = workspace.rounded.shaped(count, weights_.inputs);
        if (isPointwise) {
            roundRows(from.pixels.someRows(first, count), rows);
        } else {
            for (int row = 0; row < count; ++row) {
                gatherWindow(from, first + row, window.data);
                roundRows(window, rows.someRows(row, 1));
            }
        }
        multiply(rows, weights_, to.pixels.someRows(first, count), finish);
    }
}

void Convolution::byWinograd(const Image& from, const Image& to, Finish finish,
                             Workspace& workspace) const {
    const int across = outputSide_ / 2;
    const Floats scratch = workspace.gathered.shaped(winogradProducts + 1, weights_.inputs);
    const Floats spread = scratch.someRows(0, winogradProducts);
    float* outside = scratch[winogradProducts];
    std::fill_n(outside, scratch.columns, 0.F);

    for (int first = 0; first < across * across; first += winogradTilesAtOnce) {
        const int tiles = std::min(winogradTilesAtOnce, across * across - first);
        // Both are ordered by product, and then by tile.
        const Rounded rows = workspace.rounded.shaped(tiles * winogradProducts, weights_.inputs);
        const Floats products = workspace.products.shaped(tiles * winogradProducts, outputs_);
        const auto cornerOf = [&](int tile) {
            return std::pair((first + tile) / across * 2, (first + tile) % across * 2);
        };

        for (int tile = 0; tile < tiles; ++tile) {
            const auto [top, left] = cornerOf(tile);
            std::array<const float*, 16> pixels{};
            for (int i = 0; i < 16; ++i) {
                const int y = top - 1 + i / 4;
                const int x = left - 1 + i % 4;
                pixels[i] = from.contains(y, x) ? from.at(y, x) : outside;
            }
            winogradInput(pixels, spread);
            roundRows(spread, rows.everyNth(tile, tiles));
        }
        for (int product = 0; product < winogradProducts; ++product)
            multiply(rows.someRows(product * tiles, tiles), weights_,
                     products.someRows(product * tiles, tiles), {}, product * outputs_);
        for (int tile = 0; tile < tiles; ++tile) {
            const auto [y, x] = cornerOf(tile);
            winogradOutput(products.everyNth(tile, tiles),
                           {to.at(y, x), to.at(y, x + 1), to.at(y + 1, x), to.at(y + 1, x + 1)},
                           finish);
        }
    }
}

} // namespace stainscope::nn::int16
