#include "core/nn/encoders/int16/layers.h"

#include "core/nn/tensors.h"

#include <ATen/ATen.h>

#include <algorithm>
#include <cstring>

namespace stainscope::nn::int16 {

at::Tensor paddedAlong(const at::Tensor& tensor, int dimension) {
    auto shape = tensor.sizes().vec();
    shape[dimension] = padded(shape[dimension]) - shape[dimension];
    return shape[dimension] == 0 ? tensor : at::cat({tensor, at::zeros(shape)}, dimension);
}

Floats floatsOf(const at::Tensor& matrix) {
    return {elementsOf<float>(matrix).data(), static_cast<int>(matrix.size(0)),
            static_cast<int>(matrix.size(1)), matrix.size(1)};
}

void packRows(const Rounded& rows, Weights& to) {
    const Matrix<std::int16_t> from = rows.values;
    to.reshape(padded(from.rows), from.columns);
    std::ranges::fill(to.scales, 0.F);
    for (int row = 0; row < from.rows; ++row) {
        to.scales[row] = rows.scale(row);
        std::int16_t* panel =
            &to.panels[row / panelColumns * to.panelStride() + 2 * (row % panelColumns)];
        for (int input = 0; input < from.columns; input += 2)
            std::memcpy(panel + input * panelColumns, from[row] + input, 2 * sizeof(std::int16_t));
    }
}

Weights pack(const network::Linear& layer) {
    const at::Tensor weight = paddedAlong(layer.weight, 1).contiguous();
    const Floats exact = floatsOf(weight);
    RoundedBuffer buffer;
    const Rounded rounded = buffer.shaped(exact.rows, exact.columns);
    roundRows(exact, rounded);

    Weights weights;
    packRows(rounded, weights);
    std::ranges::copy(toVector<float>(layer.bias), weights.bias.begin());
    return weights;
}

} // namespace stainscope::nn::int16
