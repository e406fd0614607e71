#pragma once

#include "core/tissue/patch_grid.h"
#include "viz/view/pixel_mesh.h"

#include <QColor>
#include <QImage>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace stainscope {

/// Small numbers spread over a slide, to be shown as tints. They are looked up for each pixel of a
/// picture, so drawing takes as long for a million cells as for ten, and cell edges are exact.
class Cells {
public:
    virtual ~Cells() = default;

    /// Writes the code under each pixel of the run, or 0 where there is no cell.
    virtual void codesAlong(const PixelRun& run, std::uint8_t* codes) const = 0;

    /// The same for runs of one length that lie one below the other. Their codes start
    /// PixelMesh::largestBlock apart.
    virtual void codesIn(std::span<const PixelRun> band, std::uint8_t* codes) const;
};

/// A cell for each pixel of a Grayscale8 image that is stretched over `area`.
class RasterCells : public Cells {
public:
    RasterCells() = default;
    RasterCells(QImage codes, const SlideRect& area);

    void codesAlong(const PixelRun& run, std::uint8_t* codes) const override;

private:
    QImage codes_;
    SlideRect area_;
};

/// A cell for each patch. Where imported patches overlap, the one with the nearest centre shows.
class PatchCells : public Cells {
public:
    /// `grid` has at least one patch, and `codes` one code for each.
    PatchCells(const PatchGrid& grid, std::span<const std::uint8_t> codes);

    void codesAlong(const PixelRun& run, std::uint8_t* codes) const override;

private:
    struct Member {
        SlidePoint centre;
        std::uint8_t code = 0;
    };

    bool fillLattice(const PatchGrid& grid, std::span<const std::uint8_t> codes);
    void fillBuckets(const PatchGrid& grid, std::span<const std::uint8_t> codes);
    [[nodiscard]] std::uint8_t codeInBuckets(SlidePoint point) const;

    double side_;
    SlideRect area_;
    /// For patches that all lie on one grid.
    RasterCells lattice_;

    /// For those that do not: by square bucket, the patches that touch it.
    double bucketSide_ = 0;
    std::size_t bucketColumns_ = 0;
    std::vector<std::vector<Member>> buckets_;
};

/// Premultiplied colours by code.
struct Tints {
    std::array<QRgb, 256> plain{};
    /// Used on thin diagonal lines in place of `plain`, which hatches the codes where they differ.
    std::array<QRgb, 256> onLines{};

    void set(int code, QColor colour, double opacity);
    void hatch(int code, QColor colour, double opacity);
};

/// `picture` is RGB32 or premultiplied, of the mesh's size.
void tintCells(QImage& picture, const PixelMesh& mesh, const Cells& cells, const Tints& tints,
               double pixelsPerPoint);

} // namespace stainscope
