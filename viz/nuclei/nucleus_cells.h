#pragma once

#include "core/pipeline/point_index.h"
#include "viz/view/cells.h"

#include <mutex>
#include <vector>

namespace stainscope {

/// A mark on each nucleus. Where marks overlap the higher code shows, and where nuclei shrink to
/// two pixels, squares stand for all the nuclei in them. So a picture takes about as long
/// for millions of nuclei as for a screenful.
class NucleusCells : public Cells {
public:
    enum class Shape { Disc, Square };
    /// What a square shows of its nuclei: their mean code, or for classes the one that prevails.
    enum class Summary { Mean, Prevailing };

    struct Look {
        Shape shape = Shape::Disc;
        /// In level-0 pixels: half the width of a typical nucleus, and of a mark.
        double nucleusRadius = 1;
        double markRadius = 1;
        Summary summary = Summary::Mean;
    };

    /// One code for each of `points`, which `offset` takes to the nuclei's centres. Quick: the
    /// index is built when it is first drawn.
    NucleusCells(std::span<const SlidePoint> points, SlidePoint offset,
                 std::span<const std::uint8_t> codes, Look look);

    /// At so many level-0 pixels to one of a picture.
    [[nodiscard]] bool showsSingleNuclei(double scale) const {
        return scale <= look_.nucleusRadius;
    }

    void codesAlong(const PixelRun& run, std::uint8_t* codes) const override;
    void codesIn(std::span<const PixelRun> band, std::uint8_t* codes) const override;

private:
    struct Mark {
        float x = 0;
        float y = 0;
        float code = 0;
        float count = 1;
    };

    struct Level {
        PointIndex<Mark> marks;
        double radius = 0;
    };

    void buildLevels() const;
    [[nodiscard]] std::vector<Mark> merged(std::span<const Mark> marks, double side) const;

    Look look_;
    mutable std::once_flag isBuilt_;
    mutable std::vector<Mark> unindexed_;
    /// The nuclei, and then ever larger squares.
    mutable std::vector<Level> levels_;
};

} // namespace stainscope
