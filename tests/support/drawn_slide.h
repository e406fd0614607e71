#pragma once

#include "core/pipeline/case_slides.h"
#include "core/slide/slide.h"

#include <QPainter>

#include <cmath>
#include <functional>
#include <memory>
#include <numbers>
#include <string>
#include <utility>
#include <vector>

namespace stainscope::test {

/// A slide of any size without a file: what is read is painted, in level-0 pixels, on white.
class DrawnSlide : public Slide {
public:
    using Drawing = std::function<void(QPainter&)>;

    DrawnSlide(QSize size, const std::vector<double>& downsamples, Drawing drawing = {})
        : drawing_(std::move(drawing)) {
        facts.bounds = {0, 0, 1. * size.width(), 1. * size.height()};
        for (const double downsample : downsamples)
            facts.levels.push_back({static_cast<int>(size.width() / downsample),
                                    static_cast<int>(size.height() / downsample), downsample});
    }

    [[nodiscard]] const SlideInfo& info() const override { return facts; }

    [[nodiscard]] QImage read(int level, const QRect& area) const override {
        if (beforeRead)
            beforeRead(level, area);
        QImage image(area.size(), QImage::Format_ARGB32_Premultiplied);
        image.fill(0);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.translate(-area.topLeft());
        painter.scale(1 / facts.levels[level].downsample, 1 / facts.levels[level].downsample);
        const auto [x, y, width, height] = facts.bounds;
        painter.fillRect(QRectF(x, y, width, height), Qt::white);
        if (drawing_)
            drawing_(painter);
        return image;
    }

    SlideInfo facts;
    /// May wait, count or throw.
    std::function<void(int level, const QRect& area)> beforeRead;

private:
    Drawing drawing_;
};

/// Turns about the origin, after mirroring if asked, and then shifts `point` onto `place`.
inline Alignment turnedAlignment(double mpp, double degrees, bool isMirrored, SlidePoint point,
                                 CasePoint place) {
    const double cos = mpp * std::cos(degrees * std::numbers::pi / 180);
    const double sin = mpp * std::sin(degrees * std::numbers::pi / 180);
    const double flip = isMirrored ? -1 : 1;
    Affine<SlideSpace, CaseSpace> toCase{cos * flip, -sin, 0, sin * flip, cos, 0};
    const CasePoint shift = place - toCase(point);
    toCase.dx = shift.x;
    toCase.dy = shift.y;
    return Alignment(toCase);
}

inline CaseSlide caseSlide(const std::string& stain, std::shared_ptr<const Slide> slide, double mpp,
                           const Alignment& alignment) {
    return {.entry = {.stain = stain},
            .slide = std::move(slide),
            .fingerprint = stain,
            .mpp = mpp,
            .alignment = alignment,
            .aligned = true};
}

} // namespace stainscope::test
