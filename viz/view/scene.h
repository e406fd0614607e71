#pragma once

#include "core/pipeline/case_slides.h"
#include "core/pipeline/embedder.h"
#include "viz/view/heatmap.h"
#include "viz/view/overlay.h"

#include <QSizeF>

#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace stainscope {

class StainView;

/// What a pane looks at.
struct Camera {
    CasePoint centre;
    double micronsPerPoint = 1;
    /// Clockwise.
    double degrees = 0;

    [[nodiscard]] Affine<CaseSpace, ScreenSpace> toScreen(const QRectF& frame) const;

    friend bool operator==(const Camera&, const Camera&) = default;
};

/// A second stain in a pane, warped onto the pane's own.
struct SecondStain {
    std::size_t slide = 0;
    double opacity = 0.5;
    /// It covers the pane to the right of this share of the width.
    double from = 0;

    friend bool operator==(const SecondStain&, const SecondStain&) = default;
};

struct Pane {
    std::size_t slide = 0;
    Camera camera;
    std::optional<SecondStain> second;

    friend bool operator==(const Pane&, const Pane&) = default;
};

/// All that the viewer or a figure shows. Cheap to copy, and a copy is safe on another thread.
struct Scene {
    CaseSlides slides;
    /// May be null, as may `heatmap`.
    std::shared_ptr<const CasePatches> patches;
    std::shared_ptr<const Heatmap> heatmap;
    HeatmapStyle heatmapStyle;
    std::optional<std::size_t> selectedNode;
    std::vector<std::shared_ptr<const Overlay>> overlays;
    bool showsTissueMask = false;
    /// Null for the slides' own colours. It takes the heatmap's place.
    std::shared_ptr<const StainView> stainView;

    /// Row by row.
    std::vector<Pane> panes;
    int columns = 1;
    /// Of each pane's tissue, in points.
    QSizeF paneSize;

    [[nodiscard]] bool hasLegend() const { return heatmap || showsTissueMask || stainView; }

    /// Null if the slide has no patches.
    [[nodiscard]] const PatchGrid* gridOf(std::size_t slide) const;

    [[nodiscard]] QRectF captionOf(std::size_t pane) const;
    [[nodiscard]] PaneGeometry geometryOf(std::size_t pane) const;
    [[nodiscard]] std::vector<PaneGeometry> geometries() const;
    /// Of all panes with their captions.
    [[nodiscard]] QSizeF gridSize() const;
};

constexpr double captionHeight = 24;
constexpr double paneGap = 3;

/// Where `point` of one slide lies on another.
SlidePoint samePlace(const CaseSlides& slides, std::size_t from, SlidePoint point, std::size_t to);

/// Points around the slide's tissue, or around its scanned area until it has a mask. None if it has
/// neither pixels nor patches.
std::vector<CasePoint> tissueOutline(const Scene& scene, std::size_t slide);

/// Shows all of `points` in a pane of `size`.
Camera cameraFitting(std::span<const CasePoint> points, QSizeF size, double degrees = 0);

/// Every slide in a pane of its own, with all the tissue in view. With `columns` 0, up to five
/// stains share a row.
Scene wholeCaseScene(CaseSlides slides, std::shared_ptr<const CasePatches> patches = {},
                     std::shared_ptr<const Heatmap> heatmap = {}, int columns = 0);

} // namespace stainscope
