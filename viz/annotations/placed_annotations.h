#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/pipeline/case_slides.h"
#include "viz/view/overlay.h"

#include <cstdint>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

namespace stainscope {

/// A case's annotations on each of its slides. A shape is carried over to another slide only once
/// it is looked at there. Safe on any thread.
class PlacedAnnotations {
public:
    /// An annotation on the screen, by a circle around it.
    struct Sighting {
        std::size_t index = 0;
        QPointF centre;
        double radius = 0;
    };

    /// What a frame needs of every annotation, packed close.
    struct Summary {
        /// In micrometres.
        float radius = 0;
        std::uint32_t colour = 0;
        std::uint32_t vertexCount = 0;
        /// -1 if its slide is not in the case.
        std::int16_t slide = -1;
        bool isPoints = false;
    };

    PlacedAnnotations(CaseSlides slides,
                      std::shared_ptr<const std::vector<Annotation>> annotations);

    [[nodiscard]] const CaseSlides& slides() const { return slides_; }
    [[nodiscard]] const std::vector<Annotation>& all() const { return *annotations_; }
    [[nodiscard]] const Summary& summary(std::size_t index) const { return summaries_[index]; }

    /// Those that may reach into `area` of the screen, in their order.
    [[nodiscard]] std::vector<Sighting> sightings(const PaneGeometry& pane,
                                                  const QRectF& area) const;
    /// Null if it cannot be carried over to `slide`. It lives as long as this object.
    [[nodiscard]] const Roi* roiOn(std::size_t index, std::size_t slide) const;

private:
    struct OnSlide {
        double micronsPerPixel = 1;
        std::once_flag hasCentres;
        /// NaN where the annotation cannot be carried over.
        std::vector<SlidePoint> centres;
        std::mutex carrying;
        std::unordered_map<std::size_t, Roi> carried;
    };

    [[nodiscard]] const std::vector<SlidePoint>& centresOn(std::size_t slide) const;

    CaseSlides slides_;
    std::shared_ptr<const std::vector<Annotation>> annotations_;
    std::vector<Summary> summaries_;
    std::vector<SlidePoint> ownCentres_;
    mutable std::vector<OnSlide> onSlides_;
};

} // namespace stainscope
