#include "ui/annotations/picking.h"

#include "core/pipeline/case_annotations.h"
#include "ui/annotations/roi_handles.h"
#include "viz/view/scene.h"

#include <QLineF>

#include <limits>

namespace stainscope {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

/// Of the annotations near the pointer, the one with the least finite `cost`.
const Annotation* cheapest(const PlacedAnnotations& placed, const PanePointer& pointer,
                           const auto& cost) {
    const QPointF slack(pickSlack, pickSlack);
    const Annotation* best = nullptr;
    double least = never;
    for (const auto& seen :
         placed.sightings(pointer.pane, {pointer.position - slack, pointer.position + slack})) {
        const Annotation& annotation = placed.all()[seen.index];
        const double own = cost(annotation, *placed.roiOn(seen.index, pointer.pane.slide), seen);
        if (own < never && own <= least) {
            least = own;
            best = &annotation;
        }
    }
    return best;
}

} // namespace

std::vector<Handle> handlesOf(const Annotation& annotation, const CaseSlides& slides,
                              const PaneGeometry& pane) {
    constexpr std::size_t mostVertices = 20'000;
    const std::optional<std::size_t> own = slideOf(slides, annotation);
    if (!own || !canCarryOver(slides, *own, pane.slide) ||
        annotation.roi.vertexCount() > mostVertices)
        return {};
    const double spacing = annotation.roi.kind == Roi::Kind::Points ? 0
                           : annotation.roi.vertexCount() > 4       ? 3 * pickSlack
                                                                    : pickSlack;
    std::vector<Handle> handles;
    std::size_t vertex = 0;
    annotation.roi.forEachRing([&](const Roi::Vertices& ring) {
        for (const SlidePoint point : ring) {
            const QPointF at = toQPoint(pane.toScreen(samePlace(slides, *own, point, pane.slide)));
            if (pane.frame.contains(at) &&
                (handles.empty() || QLineF(handles.back().position, at).length() >= spacing))
                handles.push_back({vertex, at});
            ++vertex;
        }
    });
    return handles;
}

std::optional<Handle> handleOf(const Annotation& annotation, std::size_t vertex,
                               const CaseSlides& slides, const PaneGeometry& pane) {
    Roi::Vertices all;
    annotation.roi.forEachRing([&](const Roi::Vertices& ring) { all.append_range(ring); });
    const std::optional<std::size_t> own = slideOf(slides, annotation);
    if (vertex >= all.size() || !own || !canCarryOver(slides, *own, pane.slide))
        return {};
    return Handle{vertex,
                  toQPoint(pane.toScreen(samePlace(slides, *own, all[vertex], pane.slide)))};
}

std::optional<std::size_t> vertexAt(const Annotation& annotation, const CaseSlides& slides,
                                    const PanePointer& pointer) {
    std::optional<std::size_t> nearest;
    double least = pickSlack;
    for (const auto [vertex, position] : handlesOf(annotation, slides, pointer.pane)) {
        if (const double gap = QLineF(position, pointer.position).length(); gap <= least) {
            least = gap;
            nearest = vertex;
        }
    }
    return nearest;
}

bool isOnOutline(const Roi& roi, const PanePointer& pointer) {
    return distanceToOutline(roi, pointer.onSlide()) * pointer.pane.toScreen.scale() <= pickSlack;
}

const Annotation* outlinedAt(const PlacedAnnotations& placed, const PanePointer& pointer) {
    return cheapest(
        placed, pointer, [&](const Annotation& annotation, const Roi& roi, const auto&) {
            return annotation.role == Annotation::Role::Annotation && isOnOutline(roi, pointer)
                       ? distanceToOutline(roi, pointer.onSlide())
                       : never;
        });
}

const Annotation* annotationAt(const PlacedAnnotations& placed, const PanePointer& pointer) {
    if (const Annotation* outlined = outlinedAt(placed, pointer))
        return outlined;
    return cheapest(placed, pointer, [&](const Annotation&, const Roi& roi, const auto& seen) {
        const bool isHit =
            roi.hasArea() ? roi.contains(pointer.onSlide()) : isOnOutline(roi, pointer);
        return isHit ? seen.radius : never;
    });
}

} // namespace stainscope
