#include "core/slide/readers/tiff_slide.h"

#include "core/slide/image_mat.h"
#include "core/slide/readers/computed_levels.h"
#include "core/slide/readers/slide_facts.h"
#include "core/slide/readers/tiff_layout.h"
#include "core/slide/readers/tiled_slide.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <list>

namespace stainscope {
namespace {

/// Enough for the next patch in a row; where there are strips, for the whole row.
qsizetype cacheBytesFor(const TiffImage& finest) {
    const qsizetype rowBytes = qsizetype{4} * finest.tileSize.width();
    return std::max<qsizetype>(8 << 20, finest.isTiled
                                            ? 4 * rowBytes * finest.tileSize.height()
                                            : rowBytes * (finest.tileSize.height() + 1024));
}

QImage toSlidePixels(const cv::Mat& samples, const TiffImage& form) {
    QImage image(samples.cols, samples.rows, slidePixelFormat);
    const cv::Mat pixels = asWritableMat(image);
    if (samples.channels() == 4) {
        const auto stored = !form.hasAlpha         ? QImage::Format_RGBX8888
                            : form.isPremultiplied ? QImage::Format_RGBA8888_Premultiplied
                                                   : QImage::Format_RGBA8888;
        if (!form.hasAlpha)
            cv::bitwise_or(samples, cv::Scalar(0, 0, 0, 255), samples);
        return QImage(samples.data, samples.cols, samples.rows,
                      static_cast<qsizetype>(samples.step), stored)
            .convertToFormat(slidePixelFormat);
    }
    cv::cvtColor(samples, pixels,
                 samples.channels() == 3 ? cv::COLOR_RGB2BGRA : cv::COLOR_GRAY2BGRA);
    return image;
}

class TiffSlide final : public TiledSlide {
public:
    explicit TiffSlide(TiffLayout layout)
        : TiledSlide(std::move(layout.info), cacheBytesFor(layout.levels[0][0])),
          levels_(std::move(layout.levels)), significantBits_(layout.significantBits) {}

private:
    QSize tileSize(int level) const override { return levels_[level][0].tileSize; }

    QImage makeTile(int level, const QRect& area) const override {
        std::vector<cv::Mat> channels;
        for (const TiffImage& image : levels_[level]) {
            std::list<TiffFile> file = borrowFile(image.offset);
            const auto tile = file.front().readTile(image, area.x() / image.tileSize.width(),
                                                    area.y() / image.tileSize.height());
            // The handle is dropped too, since its decoder may be in any state.
            if (!tile)
                throw damageAt(info(), level, area.topLeft(), tile.error());
            giveBack(file);
            if (tile->empty())
                return missingTile(level, area);
            channels.push_back((*tile)(cv::Rect(0, 0, area.width(), area.height())));
        }
        cv::Mat samples = channels[0];
        if (channels.size() > 1)
            cv::merge(channels, samples);
        if (samples.depth() == CV_16U)
            samples.convertTo(samples, CV_8U, 255.0 / ((1 << significantBits_) - 1));
        return toSlidePixels(samples, levels_[level][0]);
    }

    /// Some Aperio scanners leave out coarse tiles of areas that they did scan.
    QImage missingTile(int level, const QRect& area) const {
        if (level == 0 || info().format != aperioFormat)
            return {};
        const double factor = info().levels[level].downsample / info().levels[level - 1].downsample;
        return readReduced(*this, level - 1, area, static_cast<int>(std::lround(factor)));
    }

    /// Each thread decodes with a handle of its own, so none waits for another.
    std::list<TiffFile> borrowFile(std::uint64_t image) const {
        std::list<TiffFile> borrowed;
        if (const std::scoped_lock lock(mutex_); !idle_.empty()) {
            const auto ready = std::ranges::find(idle_, image, &TiffFile::current);
            if (ready != idle_.end())
                borrowed.splice(borrowed.end(), idle_, ready);
            else if (idle_.size() >= enoughFiles)
                borrowed.splice(borrowed.end(), idle_, idle_.begin());
        }
        if (borrowed.empty())
            borrowed.emplace_back(info().path);
        return borrowed;
    }

    void giveBack(std::list<TiffFile>& borrowed) const {
        const std::scoped_lock lock(mutex_);
        idle_.splice(idle_.end(), borrowed);
    }

    static constexpr std::size_t enoughFiles = 4;

    std::vector<std::vector<TiffImage>> levels_;
    int significantBits_;
    mutable std::mutex mutex_;
    /// Longest unused first.
    mutable std::list<TiffFile> idle_;
};

} // namespace

std::shared_ptr<Slide> openTiffSlide(const std::filesystem::path& path) {
    std::optional<TiffLayout> layout = TiffFile::isTiff(path) ? readTiffLayout(path) : std::nullopt;
    return layout ? std::make_shared<TiffSlide>(std::move(*layout)) : nullptr;
}

} // namespace stainscope
