#pragma once

#include "core/slide/slide.h"
#include "core/tissue/nucleus.h"
#include "core/tissue/stains.h"
#include "core/tissue/tissue_mask.h"

#include <QRect>

#include <span>
#include <vector>

namespace stainscope {

/// Part of every cache key: raise it when the detector gives other results.
constexpr int nucleusMethodVersion = 3;

/// Beyond this a nucleus is less than two pixels wide.
constexpr double coarsestNucleusMpp = 4;

/// What the detector needs to know of the slide as a whole.
struct SlideColours {
    Staining staining = Staining::HaematoxylinEosin;
    QRgb glass = qRgb(255, 255, 255);
    /// The haematoxylin of the darkest nuclei, which differs fourfold between laboratories.
    float darkNucleus = 0;
};

/// From small samples, in a fraction of a second.
SlideColours measureColours(const Slide& slide, double mpp, Staining staining);

struct FoundNuclei {
    std::vector<Nucleus> nuclei;
    /// Damaged parts of the slide, taken for glass.
    std::vector<SlideRect> unread;
};

/// Finds and measures nuclei tile by tile. Each result depends only on the pixels near it, so the
/// tiles' size and order change nothing. Any thread may call it. The slide must outlive it.
class NucleusDetector {
public:
    /// `tileSide` is even, in pixels of about 0.5 µm. Throws an Error if `mpp` is too coarse.
    NucleusDetector(const Slide& slide, double mpp, const SlideColours& colours,
                    int tileSide = 1024);

    /// The tiles cover the scanned part of the slide, row by row.
    [[nodiscard]] int tileCount() const { return columns_ * rows_; }
    [[nodiscard]] SlideRect tileArea(int tile) const;

    /// Those whose centres lie in the tile, whether on tissue or not.
    [[nodiscard]] FoundNuclei detect(int tile) const;

    /// In the same order. The centres lie on the slide, and close enough together to read at once.
    [[nodiscard]] FoundNuclei measure(std::span<const SlidePoint> centres) const;

private:
    [[nodiscard]] QRect tilePixels(int tile) const;

    const Slide& slide_;
    StainSeparation separation_;
    float darkNucleus_;
    /// Level-0 pixels, and µm, for each pixel that the detector sees.
    double downsample_;
    double mpp_;
    int margin_;
    int tileSide_;
    QRect scanned_;
    int columns_;
    int rows_;
};

bool liesOnTissue(const TissueMask& mask, SlidePoint point);

} // namespace stainscope
