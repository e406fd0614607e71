#include "core/base/for_each_cpu.h"
#include "core/nn/nuclei/convolution_kernels.h"

#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#ifdef __x86_64__
#include <immintrin.h>
#endif

namespace stainscope::nn::kernels {
namespace {

using Bits [[gnu::vector_size(sizeof(Lanes))]] = std::uint32_t;

struct Single {
    using Element = float;
    static constexpr int taps = 1;

    [[gnu::always_inline]] static void multiplyAdd(Lanes& sum, const Lanes& weights,
                                                   const Element* input) {
        sum.v += weights.v * *input;
    }
};

/// Marks each corner's sums with its number, so that the maximum also says who won.
template <int Vectors>
[[gnu::always_inline]] inline void pool(const std::array<std::array<Lanes, Vectors>, 4>& sums,
                                        float* pooled) {
#pragma GCC unroll 3
    for (int vector = 0; vector < Vectors; ++vector) {
        // A marked 0 is a tiny positive number, which must not pass the ReLU.
        constexpr float least = 1e-30F;
        Lanes::Vector best{};
#pragma GCC unroll 4
        for (std::uint32_t corner = 0; corner < 4; ++corner) {
            const auto marked = reinterpret_cast<Lanes::Vector>(
                (reinterpret_cast<Bits>(sums[corner][vector].v) & ~3U) | corner);
            best = marked > best ? marked : best;
        }
        best = best > least ? best : 0;
        std::memcpy(pooled + vector * Lanes::count, &best, sizeof best);
    }
}

/// The four corners of one pooling cell, for `Vectors` vectors of outputs.
template <class Shape, class Arithmetic, int Vectors>
[[gnu::always_inline]] inline void convolveCell(const typename Arithmetic::Element* input,
                                                int rowStride, const float* weights,
                                                const float* bias, float* pooled) {
    std::array<std::array<Lanes, Vectors>, 4> sums;
#pragma GCC unroll 12
    for (int index = 0; index < 4 * Vectors; ++index)
        sums[index / Vectors][index % Vectors] = Lanes::at(bias + index % Vectors * Lanes::count);
    for (int row = 0; row < Shape::kernel; ++row, input += rowStride) {
#pragma GCC unroll 6
        for (int tap = 0; tap < Shape::row; tap += Arithmetic::taps, weights += paddedOutputs) {
#pragma GCC unroll 12
            for (int index = 0; index < 4 * Vectors; ++index) {
                const int corner = index / Vectors;
                const int vector = index % Vectors;
                Arithmetic::multiplyAdd(sums[corner][vector],
                                        Lanes::at(weights + vector * Lanes::count),
                                        input + corner / 2 * std::ptrdiff_t{rowStride} +
                                            corner % 2 * Shape::inputs + tap);
            }
        }
    }
    pool<Vectors>(sums, pooled);
}

/// Cells are written in order, so each covers what the last one wrote past its outputs.
template <class Shape, class Arithmetic, int Vectors>
[[gnu::always_inline]] inline void convolve(const typename Arithmetic::Element* input, int side,
                                            const void* weights, const float* bias, float* pooled) {
    const int cells = Shape::pooledSide(side);
    for (int y = 0; y < cells; ++y)
        for (int x = 0; x < cells; ++x, pooled += Shape::outputs)
            for (int first = 0; first < paddedOutputs; first += Vectors * Lanes::count)
                convolveCell<Shape, Arithmetic, Vectors>(
                    input + 2 * (y * side + x) * Shape::inputs, side * Shape::inputs,
                    static_cast<const float*>(weights) + first, bias + first, pooled + first);
}

template <int Vectors>
[[gnu::always_inline]] inline void bothInSingle(const Activations& nucleus,
                                                const ForwardWeights& weights) {
    convolve<First, Single, Vectors>(nucleus.image, nucleus.side, weights.first, weights.firstBias,
                                     nucleus.hidden);
    convolve<Second, Single, Vectors>(nucleus.hidden, First::pooledSide(nucleus.side),
                                      weights.second, weights.secondBias, nucleus.output);
}

STAINSCOPE_FOR_EACH_CPU
void forwardNarrow(const Activations& nucleus, const ForwardWeights& weights) {
    bothInSingle<1>(nucleus, weights);
}

#ifdef __x86_64__

[[gnu::target("avx512f")]] void forwardWide(const Activations& nucleus,
                                            const ForwardWeights& weights) {
    bothInSingle<3>(nucleus, weights);
}

struct Half {
    using Element = std::uint16_t;
    static constexpr int taps = 2;

    [[gnu::target("avx512bf16")]] static void multiplyAdd(Lanes& sum, const Lanes& weights,
                                                          const Element* input) {
        std::int32_t pair = 0;
        std::memcpy(&pair, input, sizeof pair);
        sum.v = _mm512_dpbf16_ps(sum.v, reinterpret_cast<__m512bh>(weights.v),
                                 reinterpret_cast<__m512bh>(_mm512_set1_epi32(pair)));
    }
};

[[gnu::target("avx512bf16")]] const Half::Element* halved(const float* values, int count) {
    thread_local std::vector<Half::Element> buffer;
    if (std::ssize(buffer) < count)
        buffer.resize(count);
    Half::Element* halves = buffer.data();
    for (int index = 0; index < count; ++index)
        halves[index] = (std::bit_cast<std::uint32_t>(values[index]) + 0x8000) >> 16;
    return halves;
}

[[gnu::target("avx512bf16"), gnu::flatten]] void forwardHalf(const Activations& nucleus,
                                                             const ForwardWeights& weights) {
    const int side = nucleus.side;
    convolve<First, Half, 3>(halved(nucleus.image, side * side * First::inputs), side,
                             weights.first, weights.firstBias, nucleus.hidden);
    convolve<Second, Half, 3>(halved(nucleus.hidden, First::pooledSize(side)),
                              First::pooledSide(side), weights.second, weights.secondBias,
                              nucleus.output);
}

#endif

} // namespace

Path fastestPath() {
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512bf16"))
        return Path::Half;
    if (__builtin_cpu_supports("avx512f"))
        return Path::Wide;
#endif
    return Path::Narrow;
}

void forward(const Activations& nucleus, const ForwardWeights& weights) {
#ifdef __x86_64__
    if (weights.path == Path::Half)
        return forwardHalf(nucleus, weights);
    if (weights.path == Path::Wide)
        return forwardWide(nucleus, weights);
#endif
    forwardNarrow(nucleus, weights);
}

} // namespace stainscope::nn::kernels
