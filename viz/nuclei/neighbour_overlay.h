#pragma once

#include "core/pipeline/analysis.h"
#include "core/pipeline/point_index.h"
#include "viz/figures/figure.h"
#include "viz/view/overlay.h"

#include <QColor>

#include <memory>
#include <vector>

namespace stainscope {

/// From blue for `coefficient` = −`largest` through grey to red, in five steps.
QColor coefficientColour(double coefficient, double largest);

/// A line from each nucleus to each of its neighbours, in the colour of its coefficient. Of two
/// nuclei that are each other's neighbours, each draws the half nearest to it.
class NeighbourOverlay : public Overlay {
public:
    /// Of nuclei. Takes time in proportion to the edges.
    explicit NeighbourOverlay(const Analysis& analysis);

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override;

private:
    struct Stroke {
        /// From the nucleus.
        float dx = 0;
        float dy = 0;
        float coefficient = 0;
    };

    struct SlideGraph {
        PointIndex<NumberedPoint> centres;
        /// Nucleus by nucleus.
        std::vector<Stroke> strokes;
        /// By nucleus, and one more.
        std::vector<std::size_t> starts{0};
        double side = 0;
        /// Of all the strokes, in level-0 pixels.
        double length = 0;
    };

    void addSlide(const Analysis& analysis, std::size_t slide);

    std::vector<SlideGraph> slides_;
    double largest_;
};

/// One nucleus joined to its neighbours, which are numbered from the highest coefficient down.
class NeighbourMarks : public Overlay {
public:
    /// Among the viewer's layers: over the nuclei, and under the annotations.
    static constexpr int height = 60;

    NeighbourMarks(const Analysis& analysis, std::size_t node);

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override;

private:
    struct Mark {
        SlidePoint centre;
        int number = 0;
        QColor colour;
    };

    std::size_t slide_ = 0;
    SlidePoint centre_;
    double side_ = 0;
    std::vector<Mark> neighbours_;
};

/// The graph around the nucleus with the highest attention, over as wide a field as stays legible.
Figure neighbourFigure(const CaseSlides& slides, const Analysis& analysis);

} // namespace stainscope
