#include "viz/view/pane_raster.h"

#include "viz/figures/save_figure.h"
#include "viz/measure/stain_view.h"
#include "viz/view/cells.h"
#include "viz/view/legend.h"
#include "viz/view/tile_sampler.h"

#include <QPaintEngine>
#include <QPainter>
#include <QPainterStateGuard>

#include <cmath>
#include <memory>
#include <vector>

namespace stainscope {
namespace {

struct PaneJob {
    const Scene& scene;
    const Pane& pane;
    QRectF frame;
    const TileSupply& supply;
    const ViewColours& colours;
    /// From the pixels of the output to the painter's points.
    QTransform toPoints;

    [[nodiscard]] double pixelsPerPoint() const { return 1 / std::abs(toPoints.m11()); }
};

void tintPatchesAlone(QImage& picture, const PixelMesh& mesh, const PaneJob& job, std::size_t slide,
                      const Cells* heat) {
    const PatchGrid* grid = job.scene.gridOf(slide);
    Tints tints;
    for (int code = 1; code < 256; ++code)
        tints.set(code, job.colours.faintText, 0.3);
    if (heat)
        tintCells(picture, mesh, *heat, tints, job.pixelsPerPoint());
    else if (grid)
        tintCells(picture, mesh,
                  PatchCells(*grid, std::vector<std::uint8_t>(grid->corners.size(), 1)), tints,
                  job.pixelsPerPoint());
}

QImage renderSlide(const PaneJob& job, std::size_t slide, const PixelMesh& mesh) {
    const Scene& scene = job.scene;
    const CaseSlide& own = scene.slides.slides[slide];
    const StainView* stains = shownStainView(scene);
    if (stains && own.slide && stains->changes(slide))
        return stains->render(own, slide, job.supply(slide, mesh), mesh);
    const Cells* heat = !stains && scene.heatmap && slide < scene.heatmap->cells.size()
                            ? scene.heatmap->cells[slide].get()
                            : nullptr;
    HeatmapStyle style = scene.heatmapStyle;
    QImage picture;
    if (own.slide) {
        picture = sampleTiles(job.supply(slide, mesh), mesh, job.colours.ground.rgb());
    } else {
        picture = QImage(mesh.size(), QImage::Format_RGB32);
        picture.fill(job.colours.ground);
        if (!own.problem.empty())
            return picture;
        tintPatchesAlone(picture, mesh, job, slide, heat);
        style.opacity = 1;
    }
    // Both at once would mix into colours that neither legend has.
    if (scene.showsTissueMask && own.tissue)
        tintCells(picture, mesh, RasterCells(own.tissue->ground, own.tissue->area),
                  tissueMaskTints(), job.pixelsPerPoint());
    else if (heat && style.opacity > 0)
        tintCells(picture, mesh, *heat, scene.heatmap->tints(style), job.pixelsPerPoint());
    return picture;
}

/// `part` is in the pixels of the output.
QImage renderPart(const PaneJob& job, const QRect& part) {
    const CaseSlides& slides = job.scene.slides;
    const Pane& pane = job.pane;
    const auto toScreen = slides.slides[pane.slide]
                              .alignment.rigidNear(pane.camera.centre)
                              .then(pane.camera.toScreen(job.frame));
    const auto toSlide = toScreen.inverse();
    const auto onOwnSlide = [&](QPointF pixel) {
        return toSlide(toScreenPoint(job.toPoints.map(pixel + part.topLeft())));
    };
    QImage picture = renderSlide(job, pane.slide,
                                 PixelMesh(part.size(), PixelMesh::largestBlock,
                                           toSlide.scale() / job.pixelsPerPoint(), onOwnSlide));
    if (!pane.second)
        return picture;

    const SecondStain& second = *pane.second;
    const double mpp = slides.slides[second.slide].alignment.rigidNear(pane.camera.centre).scale();
    const PixelMesh warped(
        part.size(), PixelMesh::largestBlock / 2,
        pane.camera.micronsPerPoint / mpp / job.pixelsPerPoint(), [&](QPointF pixel) {
            return samePlace(slides, pane.slide, onOwnSlide(pixel), second.slide);
        });
    const QPointF divider(job.frame.left() + second.from * job.frame.width(), 0);
    const int from = std::max(0, qRound(job.toPoints.inverted().map(divider).x()) - part.x());
    if (from < part.width()) {
        QPainter painter(&picture);
        painter.setOpacity(second.opacity);
        painter.drawImage(from, 0, renderSlide(job, second.slide, warped), from, 0);
    }
    return picture;
}

/// In parts, so that a poster never holds more than a screenful of tiles.
QImage render(const PaneJob& job, const QRect& pixels) {
    constexpr int partSide = 4096;
    if (pixels.width() <= partSide && pixels.height() <= partSide)
        return renderPart(job, pixels);
    QImage whole(pixels.size(), QImage::Format_RGB32);
    QPainter painter(&whole);
    for (int y = 0; y < pixels.height(); y += partSide)
        for (int x = 0; x < pixels.width(); x += partSide)
            painter.drawImage(
                x, y,
                renderPart(job,
                           QRect(pixels.x() + x, pixels.y() + y, partSide, partSide) & pixels));
    return whole;
}

} // namespace

TileSupply waitingTileSupply(const CaseSlides& slides, const Progress& progress,
                             TileColours colours) {
    const auto cache = std::make_shared<TileCache>(16 << 20);
    return [&slides, progress, cache, colours](std::size_t slide, const PixelMesh& mesh) {
        VisibleTiles tiles(std::make_shared<TileSource>(slides.slides[slide].slide, cache, colours),
                           mesh);
        tiles.loadMissing(progress);
        return tiles;
    };
}

TileColours tileColoursOf(const Scene& scene) {
    return shownStainView(scene) ? TileColours::AsStored : TileColours::ForDisplay;
}

void paintTissue(QPainter& painter, const Scene& scene, const Pane& pane, const QRectF& frame,
                 const TileSupply& supply, const ViewColours& colours) {
    constexpr double printScale = printDpi / figurePointsPerInch;
    const bool hasPixels = painter.paintEngine()->type() == QPaintEngine::Raster;
    const QTransform toPixels =
        hasPixels ? painter.deviceTransform() : QTransform::fromScale(printScale, printScale);
    const QRectF exact = toPixels.mapRect(frame);
    const QRect pixels(exact.topLeft().toPoint(), exact.bottomRight().toPoint() - QPoint(1, 1));
    if (pixels.isEmpty())
        return;
    const PaneJob job{scene, pane, frame, supply, colours, toPixels.inverted()};
    const QImage picture = render(job, pixels);

    const QPainterStateGuard guard(&painter);
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing, false);
    painter.setTransform(job.toPoints, true);
    painter.drawImage(pixels.topLeft(), picture);
}

} // namespace stainscope
