#include "viz/annotations/placed_annotations.h"

#include "core/pipeline/case_annotations.h"
#include "viz/view/scene.h"

#include <cmath>
#include <limits>
#include <utility>

namespace stainscope {

PlacedAnnotations::PlacedAnnotations(CaseSlides slides,
                                     std::shared_ptr<const std::vector<Annotation>> annotations)
    : slides_(std::move(slides)), annotations_(std::move(annotations)),
      onSlides_(slides_.slides.size()) {
    for (std::size_t slide = 0; slide < onSlides_.size(); ++slide)
        onSlides_[slide].micronsPerPixel = slides_.slides[slide].alignment.rigidNear({}).scale();
    summaries_.reserve(all().size());
    ownCentres_.reserve(all().size());
    for (const Annotation& annotation : all()) {
        const SlideRect box = annotation.roi.bounds();
        ownCentres_.push_back(box.centre());
        Summary& summary = summaries_.emplace_back();
        if (const std::optional<std::size_t> slide = slideOf(slides_, annotation))
            summary = {static_cast<float>(std::hypot(box.width, box.height) / 2 *
                                          onSlides_[*slide].micronsPerPixel),
                       annotation.colour(),
                       static_cast<std::uint32_t>(annotation.roi.kind == Roi::Kind::Ellipse
                                                      ? ellipseVertexCount
                                                      : annotation.roi.vertexCount() +
                                                            annotation.nucleus.vertexCount()),
                       static_cast<std::int16_t>(*slide), annotation.roi.kind == Roi::Kind::Points};
    }
}

const std::vector<SlidePoint>& PlacedAnnotations::centresOn(std::size_t slide) const {
    OnSlide& placed = onSlides_[slide];
    std::call_once(placed.hasCentres, [&] {
        constexpr double nowhere = std::numeric_limits<double>::quiet_NaN();
        placed.centres.assign(summaries_.size(), {nowhere, nowhere});
        for (std::size_t index = 0; index < summaries_.size(); ++index)
            if (const int own = summaries_[index].slide;
                own >= 0 && canCarryOver(slides_, own, slide))
                placed.centres[index] = samePlace(slides_, own, ownCentres_[index], slide);
    });
    return placed.centres;
}

std::vector<PlacedAnnotations::Sighting> PlacedAnnotations::sightings(const PaneGeometry& pane,
                                                                      const QRectF& area) const {
    if (pane.slide >= onSlides_.size())
        return {};
    const std::vector<SlidePoint>& centres = centresOn(pane.slide);
    const double pointsPerMicron = pane.toScreen.scale() / onSlides_[pane.slide].micronsPerPixel;
    // A shape that is torn between fragments may show far from its centre. Among a crowd, looking
    // at every shape for that would cost too much.
    constexpr std::size_t crowd = 200;
    constexpr double smallestTorn = 250;
    const double leeway = centres.size() < crowd ? std::numeric_limits<double>::infinity() : 0;
    const QPointF middle = area.center();
    std::vector<Sighting> seen;
    seen.reserve(centres.size());
    for (std::size_t index = 0; index < centres.size(); ++index) {
        const Summary& summary = summaries_[index];
        const auto [x, y] = pane.toScreen(centres[index]);
        const double radius = summary.radius * pointsPerMicron;
        // Carried over, a shape stretches.
        const double reach = std::cmp_equal(summary.slide, pane.slide)
                                 ? radius
                                 : 2 * radius + (summary.radius > smallestTorn ? leeway : 0);
        if (std::abs(x - middle.x()) <= area.width() / 2 + reach &&
            std::abs(y - middle.y()) <= area.height() / 2 + reach)
            seen.push_back({index, {x, y}, radius});
    }
    return seen;
}

const Roi* PlacedAnnotations::roiOn(std::size_t index, std::size_t slide) const {
    if (std::cmp_equal(summaries_[index].slide, slide))
        return &all()[index].roi;
    OnSlide& placed = onSlides_[slide];
    const std::scoped_lock lock(placed.carrying);
    if (const auto known = placed.carried.find(index); known != placed.carried.end())
        return &known->second;
    std::optional<Roi> carried = stainscope::roiOn(slides_, all()[index], slide);
    return carried ? &(placed.carried[index] = std::move(*carried)) : nullptr;
}

} // namespace stainscope
