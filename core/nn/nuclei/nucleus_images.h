#pragma once

#include "core/nn/random.h"
#include "core/nn/settings.h"

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace stainscope::nn {

/// Makes the bytes of nuclei into what the backbone takes. In training, each nucleus is turned and
/// flipped at random, and each case is stained a little differently.
class NucleusImages {
public:
    /// `pixels` has a row for each element of `caseOfNode`, and is on the CPU.
    NucleusImages(at::Tensor pixels, std::span<const std::int32_t> caseOfNode,
                  const NucleusSettings& settings, Random* training);

    [[nodiscard]] std::int64_t count() const { return pixels_.size(0); }
    /// Nuclei × side × side × 3, on the CPU. The same each time.
    [[nodiscard]] at::Tensor slice(std::int64_t begin, std::int64_t end) const;

private:
    using Colour [[gnu::vector_size(4 * sizeof(float))]] = float;
    /// By channel and level: its part in the three outputs.
    using Palette = std::array<std::array<Colour, 256>, 3>;

    static Palette mixPalette(const NucleusSettings& settings, Random* training);
    void paint(std::int64_t nucleus, float* image) const;

    at::Tensor pixels_;
    int side_;
    std::vector<std::int32_t> caseOfNode_;
    std::vector<Palette> palettes_;
    /// By nucleus: bits that mirror its columns, mirror its rows, and swap the two.
    std::vector<std::uint8_t> turns_;
};

} // namespace stainscope::nn
