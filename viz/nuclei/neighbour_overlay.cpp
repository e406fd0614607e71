#include "viz/nuclei/neighbour_overlay.h"

#include "core/pipeline/patch_facts.h"
#include "viz/charts/axis_scale.h"
#include "viz/nuclei/pane_key.h"
#include "viz/view/scene_figure.h"
#include "viz/view/text_line.h"

#include <QCoreApplication>
#include <QHashFunctions>
#include <QPaintEngine>
#include <QPainter>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(NeighbourOverlay)
};

constexpr std::array<QRgb, 5> stepColours{0x0B4FC4, 0x3F9BE0, 0x55585E, 0xF0861E, 0xD0101A};

/// Below this side of a nucleus's square, in points, lines would be a blur.
constexpr double smallestSide = 10;
/// What a frame has time for, in points of line for each square point of the pane.
constexpr double inkShare = 0.1;
constexpr double leastInk = 90'000;
/// What a line costs besides its length, in points.
constexpr double inkALine = 6;

std::size_t stepOf(double coefficient, double largest) {
    const double share = largest > 0 ? std::clamp(coefficient / largest, -1., 1.) : 0;
    return static_cast<std::size_t>(std::lround(2 * share + 2));
}

/// Picks one nucleus in `stride`, the same in every frame, and in no pattern.
bool isPicked(std::uint32_t number, std::uint32_t stride) {
    return qHash(number, 0) % stride == 0;
}

} // namespace

QColor coefficientColour(double coefficient, double largest) {
    return stepColours.at(stepOf(coefficient, largest));
}

NeighbourOverlay::NeighbourOverlay(const Analysis& analysis)
    : largest_(largestCoefficient(analysis.explanation)) {
    for (std::size_t slide = 0; slide < analysis.patches.grids.size(); ++slide)
        addSlide(analysis, slide);
}

void NeighbourOverlay::addSlide(const Analysis& analysis, std::size_t slide) {
    const std::vector<Edge>& edges = analysis.explanation.edges;
    const PatchGrid& grid = analysis.patches.grids[slide];
    const std::size_t first = analysis.patches.firstNode(slide);
    SlideGraph& graph = slides_.emplace_back(
        SlideGraph{.centres = indexCentres(grid.corners, grid.side), .side = grid.side});

    std::vector<std::size_t> firstEdges;
    auto edge =
        std::ranges::lower_bound(edges, static_cast<std::int32_t>(first), {}, &Edge::target);
    for (std::size_t nucleus = 0; nucleus <= grid.corners.size(); ++nucleus) {
        while (edge != edges.end() && std::cmp_less(edge->target, first + nucleus))
            ++edge;
        firstEdges.push_back(edge - edges.begin());
    }
    const auto edgesInto = [&](std::size_t nucleus) {
        return std::span(edges).first(firstEdges[nucleus + 1]).subspan(firstEdges[nucleus]);
    };

    for (std::size_t nucleus = 0; nucleus < grid.corners.size(); ++nucleus) {
        for (const Edge& one : edgesInto(nucleus)) {
            const std::size_t other = one.source - first;
            if (other == nucleus || other >= grid.corners.size())
                continue;
            const bool isMutual =
                std::ranges::contains(edgesInto(other), one.target, &Edge::source);
            const SlidePoint line =
                (grid.corners[other] - grid.corners[nucleus]) * (isMutual ? 0.5 : 1);
            const float coefficient = meanCoefficient(analysis.explanation, &one - edges.data());
            graph.strokes.push_back(
                {static_cast<float>(line.x), static_cast<float>(line.y), coefficient});
            graph.length += distance({}, line);
        }
        graph.starts.push_back(graph.strokes.size());
    }
}

void NeighbourOverlay::paintPane(QPainter& painter, const PaneGeometry& pane) const {
    if (pane.slide >= slides_.size() || slides_[pane.slide].strokes.empty())
        return;
    const SlideGraph& graph = slides_[pane.slide];
    const QRectF keyRow(pane.frame.left() + 6, pane.frame.top() + 6, pane.frame.width() - 12, 18);
    const double scale = pane.toScreen.scale();
    if (graph.side * scale < smallestSide) {
        paintPaneKey(painter, keyRow, {{Text::tr("Zoom in to see the neighbour graph")}});
        return;
    }

    const SlideRect view = pane.visibleArea();
    const double margin = 2 * graph.side;
    std::vector<NumberedPoint> nuclei;
    graph.centres.forEachIn(
        {view.x - margin, view.y - margin, view.width + 2 * margin, view.height + 2 * margin},
        [&](const NumberedPoint& nucleus) { nuclei.push_back(nucleus); });
    const auto strokeCount = static_cast<double>(graph.strokes.size());
    const double inkAStroke =
        std::min(graph.length / strokeCount * scale, pane.frame.width()) + inkALine;
    const double ink = inkAStroke * strokeCount * static_cast<double>(nuclei.size()) /
                       static_cast<double>(graph.centres.items().size());
    const bool isPrint = painter.paintEngine()->type() != QPaintEngine::Raster ||
                         painter.deviceTransform().m11() > 2;
    const double allowance =
        std::max(leastInk, inkShare * pane.frame.width() * pane.frame.height());
    const auto stride = std::bit_ceil(static_cast<std::uint32_t>(std::ceil(ink / allowance)));

    std::array<QList<QLineF>, stepColours.size()> lines;
    for (const auto [x, y, number] : nuclei) {
        if (!isPicked(number, stride))
            continue;
        const QPointF from = toQPoint(pane.toScreen({x, y}));
        for (std::size_t i = graph.starts[number]; i < graph.starts[number + 1]; ++i) {
            const Stroke& stroke = graph.strokes[i];
            lines.at(stepOf(stroke.coefficient, largest_))
                .emplace_back(from, toQPoint(pane.toScreen({x + stroke.dx, y + stroke.dy})));
        }
    }

    // Red and blue are also the colours of stained tissue.
    painter.fillRect(pane.frame, QColor(255, 255, 255, 110));
    // Hairlines are many times quicker, so wide ones are for print and for few.
    constexpr double inkOfWideLines = 12'000;
    const double width = ink < inkOfWideLines ? 1.8 : isPrint ? 1 : 0;
    std::vector<KeyEntry> key{{Text::tr("Coefficient")}};
    for (std::size_t step = 0; step < lines.size(); ++step) {
        painter.setPen(QPen(QColor(stepColours.at(step)), width, Qt::SolidLine, Qt::FlatCap));
        painter.drawLines(lines.at(step));
        key.push_back(
            {formatValue((static_cast<double>(step) / 2 - 1) * largest_, 2), stepColours.at(step)});
    }
    paintPaneKey(painter, keyRow, key);
    if (stride > 1)
        paintPaneKey(painter, keyRow.translated(0, 20),
                     {{Text::tr("Of 1 nucleus in %1: zoom in for all").arg(stride)}});
}

NeighbourMarks::NeighbourMarks(const Analysis& analysis, std::size_t node) {
    const CasePatches& patches = analysis.patches;
    const auto [slide, patch] = patches.placeOf(node);
    slide_ = slide;
    centre_ = patches.grids[slide].patch(patch).centre();
    side_ = patches.grids[slide].side;
    const float largest = largestCoefficient(analysis.explanation);
    for (int number = 0;
         const Neighbour& neighbour : neighboursOfNucleus(analysis.explanation, node)) {
        if (neighbour.node == node)
            continue;
        ++number;
        if (const auto place = patches.placeOf(neighbour.node); place.slide == slide)
            neighbours_.push_back({patches.grids[slide].patch(place.patch).centre(), number,
                                   coefficientColour(neighbour.attention, largest)});
    }
}

void NeighbourMarks::paintPane(QPainter& painter, const PaneGeometry& pane) const {
    if (pane.slide != slide_)
        return;
    const double radius = std::max(0.3 * side_ * pane.toScreen.scale(), 3.);
    const QPointF centre = toQPoint(pane.toScreen(centre_));
    const auto paintShapes = [&](double width, const std::optional<QColor>& casing) {
        painter.setBrush(Qt::NoBrush);
        for (const Mark& neighbour : neighbours_) {
            const QLineF line(centre, toQPoint(pane.toScreen(neighbour.centre)));
            painter.setPen(QPen(casing.value_or(neighbour.colour), width));
            painter.drawEllipse(line.p2(), radius, radius);
            if (const double gap = radius / line.length(); gap < 0.5)
                painter.drawLine(line.pointAt(gap), line.pointAt(1 - gap));
        }
        painter.setPen(QPen(casing.value_or(Qt::black), width));
        painter.drawEllipse(centre, radius, radius);
    };
    paintShapes(4.5, Qt::white);
    paintShapes(2.2, std::nullopt);

    constexpr double badge = 8;
    if (radius < badge)
        return;
    painter.setFont(captionFont(painter.font(), true));
    for (const Mark& neighbour : neighbours_) {
        // On the far side of its ring, where it hides no line.
        const QLineF line(centre, toQPoint(pane.toScreen(neighbour.centre)));
        const QPointF middle = line.pointAt(1 + radius / std::max(line.length(), 1.));
        const QRectF box(middle - QPointF(badge, badge), QSizeF(2 * badge, 2 * badge));
        painter.setPen(Qt::black);
        painter.setBrush(Qt::white);
        painter.drawEllipse(box);
        painter.drawText(box, Qt::AlignCenter | Qt::TextDontClip,
                         QString::number(neighbour.number));
    }
}

Figure neighbourFigure(const CaseSlides& slides, const Analysis& analysis) {
    const std::size_t node = extremeNodes(analysis.explanation.attention, End::Highest, 1).at(0);
    const auto [slide, patch] = analysis.patches.placeOf(node);
    const SlideRect square = analysis.patches.grids[slide].patch(patch);
    const Alignment& alignment = slides.slides.at(slide).alignment;

    Scene scene{.slides = slides,
                .overlays = {std::make_shared<NeighbourOverlay>(analysis)},
                .paneSize = {660, 660}};
    Camera camera = cameraFitting(tissueOutline(scene, slide), scene.paneSize);
    const CasePoint centre = alignment.toCase(square.centre());
    constexpr double legibleSide = 22;
    if (const double widest = square.width * alignment.rigidNear(centre).scale() / legibleSide;
        camera.micronsPerPoint > widest)
        camera = {.centre = centre, .micronsPerPoint = widest};
    scene.panes = {{.slide = slide, .camera = camera}};
    return sceneFigure(std::move(scene));
}

} // namespace stainscope
