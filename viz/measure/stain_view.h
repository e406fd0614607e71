#pragma once

#include "core/pipeline/measure/dab_thresholds.h"
#include "core/tissue/stains.h"
#include "viz/view/colours.h"
#include "viz/view/scene.h"

#include <memory>
#include <optional>
#include <vector>

namespace stainscope {

class PixelMesh;
class VisibleTiles;

/// By slide. Null for one without pixels, and for a stain that is neither H&E nor DAB.
using StainSeparations = std::vector<std::shared_ptr<const StainSeparation>>;

/// Reads a small overview of each slide, for the colour of its glass.
StainSeparations separateStains(const CaseSlides& slides);

/// Shows one dye of each slide, or what counts as DAB-positive. It works on the pixels of the
/// picture, so another threshold costs one repaint. Immutable, like the scene's other parts.
class StainView {
public:
    enum class Kind { Haematoxylin, EosinOrDab, DabPositive };

    StainView(Kind kind, const CaseSlides& slides, const StainSeparations& separations,
              const DabThresholds& thresholds = {});

    [[nodiscard]] Kind kind() const { return kind_; }
    /// Otherwise the slide keeps its own colours.
    [[nodiscard]] bool changes(std::size_t slide) const;
    /// `tiles` have the stored colours.
    [[nodiscard]] QImage render(const CaseSlide& own, std::size_t slide, const VisibleTiles& tiles,
                                const PixelMesh& mesh) const;

    /// What the slide's pane shows, in a few words.
    [[nodiscard]] QString caption(std::size_t slide) const;
    void paintLegend(QPainter& painter, const QRectF& area, const ViewColours& colours) const;

private:
    struct Shown {
        std::shared_ptr<const StainSeparation> separation;
        Dye dye = Dye::Haematoxylin;
        double threshold = 0;
    };

    Kind kind_;
    std::vector<std::optional<Shown>> slides_;
};

constexpr QColor dabPositiveColour{230, 0, 160};

/// Null if the scene has none, or shows the tissue mask in its place.
inline const StainView* shownStainView(const Scene& scene) {
    return scene.showsTissueMask ? nullptr : scene.stainView.get();
}

} // namespace stainscope
