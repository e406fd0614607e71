#pragma once

#include "core/nn/encoders/int16/aligned_vector.h"

#include <cstddef>
#include <cstdint>

namespace stainscope::nn::int16 {

/// The kernels take columns this many at a time. Spare columns hold zeros.
constexpr int panelColumns = 16;

constexpr int padded(std::int64_t columns) {
    return static_cast<int>((columns + panelColumns - 1) / panelColumns * panelColumns);
}

/// A view of another's memory.
template <class Element>
struct Matrix {
    Element* data = nullptr;
    int rows = 0;
    int columns = 0;
    std::ptrdiff_t stride = 0;

    Element* operator[](int row) const { return data + row * stride; }
    [[nodiscard]] Matrix someRows(int first, int count) const {
        return {(*this)[first], count, columns, stride};
    }
    [[nodiscard]] Matrix everyNth(int first, int n) const {
        return {(*this)[first], rows / n, columns, stride * n};
    }
    [[nodiscard]] Matrix someColumns(int first, int count) const {
        return {data + first, rows, count, stride};
    }
};

using Floats = Matrix<float>;

/// Rows that were each stretched to a length of 32767 and rounded. No element can then overflow 16
/// bits, nor the dot product of two rows 32 bits, and small rows are as exact as large ones.
struct Rounded {
    Matrix<std::int16_t> values;
    Floats scales;

    /// What an integer 1 stands for.
    [[nodiscard]] float& scale(int row) const { return *scales[row]; }
    [[nodiscard]] Rounded someRows(int first, int count) const {
        return {values.someRows(first, count), scales.someRows(first, count)};
    }
    [[nodiscard]] Rounded everyNth(int first, int n) const {
        return {values.everyNth(first, n), scales.everyNth(first, n)};
    }
};

/// Memory for one matrix after another. It only grows, so only the first patch allocates.
template <class Element>
class Buffer {
public:
    Matrix<Element> shaped(int rows, int columns, int gap = 0) {
        const std::ptrdiff_t stride = columns + gap;
        if (std::ssize(elements_) < rows * stride)
            elements_.resize(rows * stride);
        return {elements_.data(), rows, columns, stride};
    }

private:
    AlignedVector<Element> elements_;
};

/// In int16s. Rows and panels that lie a power of two apart would evict each other from the cache.
constexpr int cacheLineGap = 32;

class RoundedBuffer {
public:
    Rounded shaped(int rows, int columns) {
        return {values_.shaped(rows, columns, cacheLineGap), scales_.shaped(rows, 1)};
    }

private:
    Buffer<std::int16_t> values_;
    Buffer<float> scales_;
};

/// The right side of a product, with each output's weights rounded as a row of Rounded is.
struct Weights {
    /// Sets the shape, and keeps the memory.
    void reshape(int outputCount, int inputCount) {
        outputs = outputCount;
        inputs = inputCount;
        panels.resize(outputs / panelColumns * panelStride());
        scales.resize(outputs);
        bias.resize(outputs);
    }

    [[nodiscard]] std::ptrdiff_t panelStride() const {
        return std::ptrdiff_t{inputs} * panelColumns + cacheLineGap;
    }

    int outputs = 0;
    int inputs = 0;
    /// By panel of 16 outputs, pair of inputs, output, and input of the pair.
    AlignedVector<std::int16_t> panels;
    AlignedVector<float> scales;
    AlignedVector<float> bias;
};

} // namespace stainscope::nn::int16
