#include "viz/view/scene.h"

#include "viz/view/shapes.h"

#include <QtMath>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

/// The first and last tissue in each of some rows of the mask.
std::vector<SlidePoint> rimOf(const TissueMask& mask) {
    const QImage& ground = mask.ground;
    const int stride = std::max(1, ground.height() / 128);
    const double cellWidth = mask.area.width / ground.width();
    const double cellHeight = mask.area.height / ground.height();
    std::vector<SlidePoint> rim;
    for (int y = 0; y < ground.height(); y += stride) {
        const QByteArrayView row(ground.constScanLine(y), ground.width());
        constexpr auto tissue = static_cast<char>(Ground::Tissue);
        const qsizetype first = row.indexOf(tissue);
        if (first < 0)
            continue;
        for (const qsizetype x : {first, row.lastIndexOf(tissue) + 1})
            rim.push_back({mask.area.x + static_cast<double>(x) * cellWidth,
                           mask.area.y + (y + 0.5) * cellHeight});
    }
    return rim;
}

} // namespace

SlideRect PaneGeometry::visibleArea() const {
    const auto toSlide = toScreen.inverse();
    std::vector<SlidePoint> corners;
    for (const QPointF corner : QPolygonF(frame))
        corners.push_back(toSlide(toScreenPoint(corner)));
    return boxAround(corners);
}

Affine<CaseSpace, ScreenSpace> Camera::toScreen(const QRectF& frame) const {
    const double cos = std::cos(qDegreesToRadians(degrees)) / micronsPerPoint;
    const double sin = std::sin(qDegreesToRadians(degrees)) / micronsPerPoint;
    const QPointF middle = frame.center();
    return {cos, -sin, middle.x() - cos * centre.x + sin * centre.y,
            sin, cos,  middle.y() - sin * centre.x - cos * centre.y};
}

const PatchGrid* Scene::gridOf(std::size_t slide) const {
    if (!patches || slide >= patches->grids.size())
        return nullptr;
    const PatchGrid& grid = patches->grids[slide];
    return grid.corners.empty() || grid.side <= 0 ? nullptr : &grid;
}

QRectF Scene::captionOf(std::size_t pane) const {
    const auto [row, column] = std::div(static_cast<int>(pane), columns);
    return {column * (paneSize.width() + paneGap),
            row * (captionHeight + paneSize.height() + paneGap), paneSize.width(), captionHeight};
}

PaneGeometry Scene::geometryOf(std::size_t pane) const {
    const QRectF frame(captionOf(pane).bottomLeft(), paneSize);
    const Camera& camera = panes[pane].camera;
    const Alignment& alignment = slides.slides[panes[pane].slide].alignment;
    return {panes[pane].slide, frame,
            alignment.rigidNear(camera.centre).then(camera.toScreen(frame))};
}

std::vector<PaneGeometry> Scene::geometries() const {
    std::vector<PaneGeometry> all;
    for (std::size_t pane = 0; pane < panes.size(); ++pane)
        all.push_back(geometryOf(pane));
    return all;
}

QSizeF Scene::gridSize() const {
    if (panes.empty())
        return {0, 0};
    return {captionOf(columns - 1).right(),
            captionOf(panes.size() - 1).bottom() + paneSize.height()};
}

SlidePoint samePlace(const CaseSlides& slides, std::size_t from, SlidePoint point, std::size_t to) {
    if (from == to)
        return point;
    return slides.slides[to].alignment.toSlide(slides.slides[from].alignment.toCase(point));
}

std::vector<CasePoint> tissueOutline(const Scene& scene, std::size_t slide) {
    const CaseSlide& own = scene.slides.slides[slide];
    std::vector<SlidePoint> rim = own.tissue ? rimOf(*own.tissue) : std::vector<SlidePoint>();
    if (rim.empty() && own.slide)
        rim = cornersOf(own.slide->info().bounds);
    if (const PatchGrid* grid = scene.gridOf(slide); rim.empty() && grid) {
        const SlideRect box = boxAround(grid->corners);
        rim = cornersOf(SlideRect{box.x, box.y, box.width + grid->side, box.height + grid->side});
    }
    if (rim.empty())
        return {};
    // As a pane shows it, which is rigidly.
    const auto toCase = own.alignment.rigidNear(own.alignment.toCase(boxAround(rim).centre()));
    std::vector<CasePoint> outline;
    for (const SlidePoint point : rim)
        outline.push_back(toCase(point));
    return outline;
}

Camera cameraFitting(std::span<const CasePoint> points, QSizeF size, double degrees) {
    Camera camera{.degrees = degrees};
    if (points.empty() || size.isEmpty())
        return camera;
    const auto turn = camera.toScreen({});
    std::vector<ScreenPoint> turned;
    for (const CasePoint point : points)
        turned.push_back(turn(point));
    const Rect<ScreenSpace> box = boxAround(turned);
    constexpr double margin = 1.1;
    camera.centre = turn.inverse()(box.centre());
    camera.micronsPerPoint =
        std::max({margin * box.width / size.width(), margin * box.height / size.height(), 1e-3});
    return camera;
}

Scene wholeCaseScene(CaseSlides slides, std::shared_ptr<const CasePatches> patches,
                     std::shared_ptr<const Heatmap> heatmap, int columns) {
    Scene scene{
        .slides = std::move(slides), .patches = std::move(patches), .heatmap = std::move(heatmap)};
    const int count = std::max(1, static_cast<int>(scene.slides.slides.size()));
    const int rows = (count + 4) / 5;
    scene.columns = columns > 0 ? std::min(columns, count) : (count + rows - 1) / rows;

    std::vector<CasePoint> outline;
    for (std::size_t slide = 0; slide < scene.slides.slides.size(); ++slide)
        outline.append_range(tissueOutline(scene, slide));
    const CaseRect box = outline.empty() ? CaseRect() : boxAround(outline);
    const double shape = box.width > 0 ? std::clamp(box.height / box.width, 0.5, 1.5) : 1;
    const double width = std::max(260, 660 / scene.columns);
    scene.paneSize = {width, std::round(width * shape)};

    const Camera camera = cameraFitting(outline, scene.paneSize);
    for (std::size_t slide = 0; slide < scene.slides.slides.size(); ++slide)
        scene.panes.push_back({.slide = slide, .camera = camera});
    return scene;
}

} // namespace stainscope
