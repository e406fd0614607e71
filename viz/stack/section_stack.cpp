#include "viz/stack/section_stack.h"

#include "viz/view/scene.h"
#include "viz/view/shapes.h"

#include <QtMath>

#include <algorithm>
#include <ranges>

namespace stainscope {
namespace {

constexpr double pictureSide = 900;

/// For each section in the first layer. More would hide the tissue.
constexpr double mostWithin = 300;
constexpr double mostBetween = 100;

CaseRect areaAround(const CaseSlides& slides, const CasePatches& patches) {
    const Scene scene{.slides = slides, .patches = std::make_shared<CasePatches>(patches)};
    std::vector<CasePoint> outline;
    for (std::size_t slide = 0; slide < slides.slides.size(); ++slide)
        outline.append_range(tissueOutline(scene, slide));
    const CaseRect box = outline.empty() ? CaseRect{0, 0, 1, 1} : boxAround(outline);
    const double margin = 0.04 * std::max(box.width, box.height);
    return {box.x - margin, box.y - 2 * margin, box.width + 2 * margin, box.height + 3 * margin};
}

void paintAligned(QImage& picture, const CaseSlide& slide, const CaseRect& area) {
    const double step = area.width / picture.width();
    // A fragment that moved on its own may lie anywhere, so all of the slide is read.
    const SlideRect whole = slide.slide->info().bounds;
    const double pixelsAStep = step / slide.alignment.rigidNear(area.centre()).scale();
    const double shrink = std::max({1.0, pixelsAStep, std::max(whole.width, whole.height) / 4000});
    const QImage source = readRgb(*slide.slide, whole,
                                  QSize(qCeil(whole.width / shrink), qCeil(whole.height / shrink)))
                              .convertToFormat(QImage::Format_RGB32);
    for (int row = 0; row < picture.height(); ++row) {
        auto* pixels = reinterpret_cast<QRgb*>(picture.scanLine(row));
        for (int column = 0; column < picture.width(); ++column) {
            const SlidePoint point = slide.alignment.toSlide(
                {area.x + (column + 0.5) * step, area.y + (row + 0.5) * step});
            if (whole.contains(point) &&
                (!slide.tissue || slide.tissue->tissueShare({point.x, point.y, 1, 1}) > 0.5))
                pixels[column] = source.pixel(
                    static_cast<int>((point.x - whole.x) / whole.width * source.width()),
                    static_cast<int>((point.y - whole.y) / whole.height * source.height()));
        }
    }
}

QImage pictureOf(const CaseSlide& slide, const CaseRect& area) {
    const double step = std::max(area.width, area.height) / pictureSide;
    QImage picture(qCeil(area.width / step), qCeil(area.height / step), QImage::Format_ARGB32);
    picture.fill(0x00FFFFFF);
    if (slide.slide)
        paintAligned(picture, slide, area);
    return picture;
}

} // namespace

StackPoint SectionStack::place(CasePoint point, std::size_t slide) const {
    const double spacing = 0.4 * std::sqrt(area.width * area.height);
    return {point.x, -point.y, -spacing * static_cast<double>(slide)};
}

std::optional<std::size_t> SectionStack::pick(StackPoint from, StackPoint to) const {
    std::optional<std::size_t> first;
    double nearest = 1;
    for (std::size_t slide = 0; slide < patches.grids.size(); ++slide) {
        const double along = (place({}, slide)[2] - from[2]) / (to[2] - from[2]);
        if (std::isnan(along) || along < 0 || along > nearest)
            continue;
        const CasePoint hit{std::lerp(from[0], to[0], along), -std::lerp(from[1], to[1], along)};
        if (const auto patch =
                patches.grids[slide].patchAt(slides.slides[slide].alignment.toSlide(hit))) {
            first = patches.firstNode(slide) + *patch;
            nearest = along;
        }
    }
    return first;
}

SectionStack stackSections(CaseSlides slides, CasePatches patches, const Progress& progress) {
    const CaseRect area = areaAround(slides, patches);
    SectionStack stack{.slides = std::move(slides), .patches = std::move(patches), .area = area};
    for (std::size_t index = 0; index < stack.patches.grids.size(); ++index) {
        progress.step(index, stack.patches.grids.size()).report(0);
        const CaseSlide& slide = stack.slides.slides.at(index);
        stack.pictures.push_back(pictureOf(slide, area));
        const PatchGrid& grid = stack.patches.grids[index];
        for (std::size_t patch = 0; patch < grid.corners.size(); ++patch)
            stack.nodes.push_back(
                stack.place(slide.alignment.toCase(grid.patch(patch).centre()), index));
    }
    return stack;
}

std::vector<WeightedEdge> stackEdges(const ShownGraph& graph, const ShownGraph::Edges& edges) {
    const auto nodes = graph.entering | std::views::join | std::ranges::to<std::vector>();
    std::vector<WeightedEdge> strongest;
    const auto add = [&](const EdgeIndex& index, double aSection) {
        // Fewer for later layers, so that the picture thins out as the graph does.
        const double share =
            static_cast<double>(graph.enteringCount) / static_cast<double>(graph.nodes.size());
        const auto most =
            static_cast<std::size_t>(aSection * static_cast<double>(graph.entering.size()) * share);
        index.offer(nodes, [&, last = strongest.size() + most](const WeightedEdge& edge) {
            strongest.push_back(edge);
            return strongest.size() < last;
        });
    };
    add(edges.withinSlides, mostWithin);
    add(edges.betweenSlides, mostBetween);
    return strongest;
}

} // namespace stainscope
