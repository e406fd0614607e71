#pragma once

#include "core/slide/slide.h"

#include <QRgb>

#include <array>
#include <cstdint>

namespace stainscope {

enum class Staining : std::uint8_t { HaematoxylinEosin, HaematoxylinDab };
enum class Dye : std::uint8_t { Haematoxylin, Eosin, Dab };

/// Tells how much of each dye lies on a pixel, by colour deconvolution (Ruifrok and Johnston 2001).
/// Amounts are optical densities to base 10, as QuPath gives them, and may be a little below 0.
class StainSeparation {
public:
    explicit StainSeparation(Staining staining, QRgb glass = qRgb(255, 255, 255));

    [[nodiscard]] Staining staining() const { return staining_; }
    [[nodiscard]] QRgb glass() const { return glass_; }

    /// 0 for the dye that this staining lacks.
    [[nodiscard]] float density(Dye dye, QRgb colour) const {
        const auto& [red, green, blue] = tables_[static_cast<std::size_t>(dye)];
        return red[qRed(colour)] + green[qGreen(colour)] + blue[qBlue(colour)];
    }

private:
    Staining staining_;
    QRgb glass_;
    /// By dye, channel and the channel's value.
    std::array<std::array<std::array<float, 256>, 3>, 3> tables_{};
};

/// How `density` of a dye looks on white glass.
QRgb dyeColour(Dye dye, double density);

/// Of the slide's bare glass, or a typical glass if none shows. Reads a small overview.
QRgb glassColour(const Slide& slide);

} // namespace stainscope
