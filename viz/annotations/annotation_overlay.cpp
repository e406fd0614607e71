#include "viz/annotations/annotation_overlay.h"

#include "viz/annotations/annotation_text.h"
#include "viz/annotations/placed_annotations.h"
#include "viz/annotations/roi_painter.h"

#include <QImage>
#include <QPainter>

#include <algorithm>
#include <array>
#include <cmath>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

using Sighting = PlacedAnnotations::Sighting;

/// In points: a smaller shape is a dot.
constexpr double smallestRadius = 2;
constexpr std::size_t mostLabels = 60;

/// The radii above which a pane's shapes get a hairline and a wide line.
struct Detail {
    double hairline = smallestRadius;
    double wide = smallestRadius;
};

class AnnotationOverlay : public Overlay {
public:
    AnnotationOverlay(std::shared_ptr<const PlacedAnnotations> placed, AnnotationLook look)
        : placed_(std::move(placed)), look_(look) {}

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override {
        constexpr double margin = 2 * markerRadius;
        std::vector<Sighting> seen =
            placed_->sightings(pane, pane.frame.adjusted(-margin, -margin, margin, margin));
        for (Sighting& sighting : seen)
            if (placed_->summary(sighting.index).isPoints)
                sighting.radius = std::max(sighting.radius, markerRadius);
        const Detail detail = look_.mayCoarsen ? affordableDetail(seen, pane) : Detail();
        paintDots(painter, pane, seen, detail.hairline);
        std::erase_if(seen, [&](const Sighting& one) { return one.radius < detail.hairline; });
        painter.setBrush(Qt::NoBrush);
        for (const Sighting& sighting : seen)
            paintShape(painter, pane, sighting, sighting.radius >= detail.wide);
        std::erase_if(seen, [&](const Sighting& one) {
            const Annotation& annotation = placed_->all()[one.index];
            return annotation.role != Annotation::Role::Annotation || one.radius < detail.wide ||
                   (annotation.roi.kind != Roi::Kind::Line && annotation.name.empty());
        });
        if (seen.size() <= mostLabels)
            for (const Sighting& sighting : seen)
                paintLabel(painter, pane, sighting.index);
    }

    [[nodiscard]] std::shared_ptr<const Overlay>
    scrubbed(const std::function<std::string(std::string_view)>& scrub) const override {
        auto copies = std::make_shared<std::vector<Annotation>>(placed_->all());
        for (Annotation& copy : *copies)
            if (look_.showsNames && !copy.name.empty())
                copy.name = scrub(copy.name);
        return annotationOverlay(placed_->slides(), std::move(copies),
                                 {.isFilled = look_.isFilled, .showsNames = look_.showsNames});
    }

private:
    /// The smallest shapes give way first. A pane's share of a frame's time goes by its area.
    [[nodiscard]] Detail affordableDetail(const std::vector<Sighting>& seen,
                                          const PaneGeometry& pane) const {
        constexpr int stepCount = 16;
        std::array<double, stepCount> costs{};
        for (const Sighting& sighting : seen) {
            if (sighting.radius < smallestRadius)
                continue;
            const int step = std::min(std::ilogb(sighting.radius / smallestRadius), stepCount - 1);
            constexpr double costOfAShape = 12;
            costs[step] += costOfAShape + std::min(sighting.radius, pane.frame.width()) / 4 +
                           std::min<double>(placed_->summary(sighting.index).vertexCount, 1000);
        }
        const auto radiusWithin = [&](double budget) {
            int step = stepCount;
            while (step > 0 && (budget -= costs[step - 1]) >= 0)
                --step;
            return std::ldexp(smallestRadius, step);
        };
        const double area = std::max(pane.frame.width() * pane.frame.height(), 200'000.);
        // What is large on the screen is always outlined: a dot would not stand for it.
        constexpr double largestDot = 16;
        return {std::min(radiusWithin(area / 14), largestDot), radiusWithin(area / 130)};
    }

    void paintDots(QPainter& painter, const PaneGeometry& pane, const std::vector<Sighting>& seen,
                   double belowRadius) const {
        const auto isDot = [&](const Sighting& one) { return one.radius < belowRadius; };
        const auto sideOf = [](const Sighting& one) { return std::max(2., one.radius * 0.8); };
        constexpr std::ptrdiff_t mostSingleDots = 1000;
        if (!look_.mayCoarsen || std::ranges::count_if(seen, isDot) <= mostSingleDots) {
            for (const Sighting& dot : seen | std::views::filter(isDot))
                painter.fillRect(QRectF(dot.centre - QPointF(1.5, 1.5), QSizeF(3, 3)),
                                 QColor(placed_->summary(dot.index).colour));
            return;
        }
        QImage dots(pane.frame.size().toSize(), QImage::Format_ARGB32_Premultiplied);
        dots.fill(0);
        auto* pixels = reinterpret_cast<QRgb*>(dots.bits());
        const QRect whole = dots.rect();
        for (const Sighting& dot : seen | std::views::filter(isDot)) {
            const double side = sideOf(dot);
            const QPointF corner = dot.centre - pane.frame.topLeft() - QPointF(side, side) / 2;
            if (corner.x() < 0 || corner.y() < 0 || corner.x() + side >= whole.width() ||
                corner.y() + side >= whole.height())
                continue;
            const QRgb colour = 0xff000000 | placed_->summary(dot.index).colour;
            QRgb* row = pixels + static_cast<int>(corner.y()) * whole.width() +
                        static_cast<int>(corner.x());
            for (int y = 0; y < static_cast<int>(side); ++y, row += whole.width())
                std::fill_n(row, static_cast<int>(side), colour);
        }
        painter.drawImage(pane.frame.topLeft(), dots);
    }

    void paintShape(QPainter& painter, const PaneGeometry& pane, const Sighting& sighting,
                    bool isWide) const {
        const Annotation& annotation = placed_->all()[sighting.index];
        const std::size_t own = placed_->summary(sighting.index).slide;
        const RoiStyle style{
            .colour = QColor(annotation.colour()),
            .weight =
                isWide && (annotation.role == Annotation::Role::Annotation || !look_.mayCoarsen)
                    ? RoiStyle::Weight::Plain
                    : RoiStyle::Weight::Hairline,
            .line = lineOn(placed_->slides(), own, pane.slide),
            .isFilled = look_.isFilled || annotation.role == Annotation::Role::Tile};
        paintRoi(painter, *placed_->roiOn(sighting.index, pane.slide), pane, style);
        if (own == pane.slide && !annotation.nucleus.parts.empty())
            paintRoi(painter, annotation.nucleus, pane, style);
    }

    void paintLabel(QPainter& painter, const PaneGeometry& pane, std::size_t index) const {
        const Annotation& annotation = placed_->all()[index];
        QStringList parts;
        if (look_.showsNames && !annotation.name.empty())
            parts << QString::fromStdString(annotation.name);
        if (annotation.roi.kind == Roi::Kind::Line)
            parts << sizeText(annotation.roi,
                              placed_->slides().slides[placed_->summary(index).slide].mpp);
        paintRoiLabel(painter, *placed_->roiOn(index, pane.slide), pane, parts.join(" · "));
    }

    std::shared_ptr<const PlacedAnnotations> placed_;
    AnnotationLook look_;
};

} // namespace

Qt::PenStyle lineOn(const CaseSlides& slides, std::size_t own, std::size_t shown) {
    if (own == shown)
        return Qt::SolidLine;
    return slides.slides[own].alignment.doubt().empty() &&
                   slides.slides[shown].alignment.doubt().empty()
               ? Qt::DashLine
               : Qt::DotLine;
}

std::shared_ptr<const Overlay> annotationOverlay(std::shared_ptr<const PlacedAnnotations> placed,
                                                 AnnotationLook look) {
    return std::make_shared<AnnotationOverlay>(std::move(placed), look);
}

std::shared_ptr<const Overlay>
annotationOverlay(const CaseSlides& slides,
                  std::shared_ptr<const std::vector<Annotation>> annotations, AnnotationLook look) {
    return annotationOverlay(std::make_shared<PlacedAnnotations>(slides, std::move(annotations)),
                             look);
}

} // namespace stainscope
