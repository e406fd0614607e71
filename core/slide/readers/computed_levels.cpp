#include "core/slide/readers/computed_levels.h"

#include "core/slide/image_mat.h"
#include "core/slide/readers/slide_facts.h"
#include "core/slide/readers/tiled_slide.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>

namespace stainscope {
namespace {

constexpr int reduction = 4;
/// Scanners stop their pyramids well below this.
constexpr int largestOverview = 6000;
constexpr int computedOverview = 2000;

int longerSide(const SlideLevel& level) {
    return std::max(level.width, level.height);
}

SlideInfo completed(SlideInfo info) {
    while (longerSide(info.levels.back()) > computedOverview) {
        const SlideLevel finer = info.levels.back();
        info.levels.push_back({.width = (finer.width + reduction - 1) / reduction,
                               .height = (finer.height + reduction - 1) / reduction,
                               .downsample = finer.downsample * reduction,
                               .isComputed = true});
    }
    return info;
}

class CompletedSlide final : public TiledSlide {
public:
    explicit CompletedSlide(std::shared_ptr<Slide> stored)
        : TiledSlide(completed(stored->info()), 64 << 20), stored_(std::move(stored)) {}

    QImage read(int level, const QRect& area) const override {
        return info().levels.at(level).isComputed ? TiledSlide::read(level, area)
                                                  : stored_->read(level, area);
    }

private:
    QSize tileSize(int level) const override { return info().levels[level].tileSize; }

    QImage makeTile(int level, const QRect& area) const override {
        try {
            return readReduced(*this, level - 1, area, reduction);
        } catch (const Error&) {
            // One damaged tile would otherwise spread to all that the coarsest tiles cover.
            if (info().levels[level - 1].isComputed)
                return withoutDamage(level, area);
            throw;
        }
    }

    QImage withoutDamage(int level, const QRect& area) const {
        QImage image(area.size(), slidePixelFormat);
        const QSize step = tileSize(level - 1) / reduction;
        for (int y = 0; y < area.height(); y += step.height())
            for (int x = 0; x < area.width(); x += step.width()) {
                const QRect part = QRect({x, y}, step) & image.rect();
                cv::Mat pixels = asWritableMat(image)(toCv(part));
                try {
                    asMat(readReduced(*this, level - 1, part.translated(area.topLeft()), reduction))
                        .copyTo(pixels);
                } catch (const Error&) {
                    pixels = 0;
                }
            }
        return image;
    }

    std::shared_ptr<Slide> stored_;
};

} // namespace

std::shared_ptr<Slide> withComputedLevels(std::shared_ptr<Slide> slide) {
    if (longerSide(slide->info().levels.back()) <= largestOverview)
        return slide;
    return std::make_shared<CompletedSlide>(std::move(slide));
}

QImage readReduced(const Slide& slide, int level, const QRect& area, int factor) {
    if (factor == 1)
        return slide.read(level, area);
    const SlideLevel& size = slide.info().levels[level];
    QImage image(area.size(), slidePixelFormat);
    const cv::Mat whole = asWritableMat(image);
    const int side = std::max(1, 2048 / factor);
    cv::Mat padded;
    for (int y = area.top(); y <= area.bottom(); y += side)
        for (int x = area.left(); x <= area.right(); x += side) {
            const QRect block = QRect(x, y, side, side) & area;
            const QRect wanted(block.topLeft() * factor, block.size() * factor);
            const QImage stored = slide.read(level, wanted & QRect(0, 0, size.width, size.height));
            cv::copyMakeBorder(asMat(stored), padded, 0, wanted.height() - stored.height(), 0,
                               wanted.width() - stored.width(), cv::BORDER_REPLICATE);
            const cv::Mat part = whole(toCv(block.translated(-area.topLeft())));
            cv::resize(padded, part, part.size(), 0, 0, cv::INTER_AREA);
        }
    return image;
}

} // namespace stainscope
