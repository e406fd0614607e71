#include "core/base/for_each_cpu.h"
#include "core/nn/nuclei/convolution_kernels.h"

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace stainscope::nn::kernels {
namespace {

/// `factor` times the window that starts at `offset`.
struct Term {
    std::int32_t offset;
    float factor;
};

struct Scratch {
    std::vector<float> image;
    std::vector<float> hiddenGradient;
    /// By pooling cell and corner: where its window starts in the layer's input.
    std::vector<std::int32_t> windows;
    std::vector<Term> terms;
};

[[gnu::always_inline]] inline std::uint32_t winnerOf(float pooled) {
    return std::bit_cast<std::uint32_t>(pooled) & 3;
}

[[gnu::always_inline]] inline int isActive(float pooled) {
    return std::bit_cast<std::uint32_t>(pooled) != 0 ? 1 : 0;
}

/// Adds the sum of the terms' windows in `source` to the window at `target`.
template <class Shape>
[[gnu::always_inline]] inline void addTerms(const Term* terms, std::size_t count,
                                            const float* source, std::ptrdiff_t sourceStride,
                                            float* target, std::ptrdiff_t targetStride) {
    // As many rows at once as fit in the registers.
    constexpr int width = Shape::paddedRow / Lanes::count;
    constexpr int rows = width == 1 ? Shape::kernel : 1;
    for (int row = 0; row < Shape::kernel; row += rows) {
        std::array<Lanes, rows * width> sums{};
        for (std::size_t term = 0; term < count; ++term) {
            const auto [offset, factor] = terms[term];
            const float* window = source + offset;
#pragma GCC unroll 8
            for (int i = 0; i < rows * width; ++i)
                sums[i].v +=
                    Lanes::at(window + i / width * sourceStride + i % width * Lanes::count).v *
                    factor;
        }
#pragma GCC unroll 8
        for (int i = 0; i < rows * width; ++i)
            sums[i].addTo(target + i / width * targetStride + i % width * Lanes::count);
        source += rows * sourceStride;
        target += rows * targetStride;
    }
}

template <class Shape>
void findWindows(int side, std::vector<std::int32_t>& windows) {
    const int cells = Shape::pooledSide(side);
    windows.resize(4UZ * cells * cells);
    std::int32_t* next = windows.data();
    for (int y = 0; y < cells; ++y)
        for (int x = 0; x < cells; ++x)
            for (const int corner : {0, 1, side, side + 1})
                *next++ = (2 * (y * side + x) + corner) * Shape::inputs;
}

/// What the padding of a kernel's row gathers is of no meaning.
template <class Shape>
[[gnu::always_inline]] inline void addWeightGradients(const float* input, int side,
                                                      const float* pooled, const float* gradient,
                                                      Scratch& scratch, float* gradients) {
    const int cells = static_cast<int>(scratch.windows.size() / 4);
    const std::int32_t* windows = scratch.windows.data();
    Term* terms = scratch.terms.data();
    constexpr int weightsPerOutput = Shape::kernel * Shape::paddedRow;
    for (int output = 0; output < Shape::outputs; ++output) {
        std::size_t count = 0;
        float ofBias = 0;
        for (int cell = 0; cell < cells; ++cell) {
            const int index = cell * Shape::outputs + output;
            const float value = pooled[index];
            terms[count] = {windows[4 * cell + winnerOf(value)], gradient[index]};
            count += isActive(value);
        }
#pragma omp simd reduction(+ : ofBias)
        for (std::size_t term = 0; term < count; ++term)
            ofBias += terms[term].factor;
        gradients[Shape::outputs * weightsPerOutput + output] += ofBias;
        addTerms<Shape>(terms, count, input, side * Shape::inputs,
                        gradients + output * weightsPerOutput, Shape::paddedRow);
    }
}

[[gnu::always_inline]] inline void addHiddenGradient(int side, const float* pooled,
                                                     const float* gradient, const float* weights,
                                                     Scratch& scratch) {
    std::array<std::array<Term, Second::outputs>, 4> byCorner;
    for (std::size_t cell = 0; cell < scratch.windows.size() / 4; ++cell) {
        std::array<std::size_t, 4> counts{};
        for (int output = 0; output < Second::outputs; ++output) {
            const float value = *pooled++;
            const std::uint32_t corner = winnerOf(value);
            byCorner[corner][counts[corner]] = {output * Second::kernel * Second::paddedRow,
                                                *gradient++};
            counts[corner] += isActive(value);
        }
        for (int corner = 0; corner < 4; ++corner)
            addTerms<Second>(byCorner[corner].data(), counts[corner], weights, Second::paddedRow,
                             scratch.hiddenGradient.data() + scratch.windows[4 * cell + corner],
                             side * Second::inputs);
    }
}

STAINSCOPE_FOR_EACH_CPU
void differentiate(const Activations& nucleus, const float* outputGradient,
                   const float* secondWeights, Scratch& scratch, float* gradients) {
    const int hiddenSide = First::pooledSide(nucleus.side);
    findWindows<Second>(hiddenSide, scratch.windows);
    addWeightGradients<Second>(nucleus.hidden, hiddenSide, nucleus.output, outputGradient, scratch,
                               gradients + First::gradientSize);
    addHiddenGradient(hiddenSide, nucleus.output, outputGradient, secondWeights, scratch);
    findWindows<First>(nucleus.side, scratch.windows);
    addWeightGradients<First>(scratch.image.data(), nucleus.side, nucleus.hidden,
                              scratch.hiddenGradient.data(), scratch, gradients);
}

} // namespace

void backward(const Activations& nucleus, const float* outputGradient, const float* secondWeights,
              float* gradients) {
    thread_local Scratch scratch;
    const int imageSize = nucleus.side * nucleus.side * First::inputs;
    // The last window's vector reaches past the image.
    scratch.image.resize(imageSize + Lanes::count);
    std::memcpy(scratch.image.data(), nucleus.image, imageSize * sizeof(float));
    scratch.hiddenGradient.assign(hiddenSize(nucleus.side), 0);
    scratch.terms.resize(First::pooledSize(nucleus.side) / First::outputs);
    differentiate(nucleus, outputGradient, secondWeights, scratch, gradients);
}

} // namespace stainscope::nn::kernels
