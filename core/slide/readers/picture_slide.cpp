#include "core/slide/readers/picture_slide.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/slide/image_mat.h"
#include "core/slide/readers/slide_facts.h"

#include <QColorSpace>
#include <QImageReader>
#include <QTransform>
#include <opencv2/imgproc.hpp>
#include <turbojpeg.h>

#include <algorithm>
#include <mutex>

namespace stainscope {
namespace {

constexpr std::int64_t maxMegapixels = 250;
constexpr int coarsestSide = 512;

/// Qt would fill the missing part of a truncated JPEG with grey, and say nothing.
QImage decodeJpeg(QSize size, SlideInfo& info) {
    const std::string file = readFile(info.path);
    const auto* bytes = reinterpret_cast<const uchar*>(file.data());
    const std::unique_ptr<void, decltype(&tj3Destroy)> owner(tj3Init(TJINIT_DECOMPRESS),
                                                             tj3Destroy);
    tjhandle decoder = owner.get();
    tj3Set(decoder, TJPARAM_SCANLIMIT, 500);
    tj3DecompressHeader(decoder, bytes, file.size());
    if (size != QSize(tj3Get(decoder, TJPARAM_JPEGWIDTH), tj3Get(decoder, TJPARAM_JPEGHEIGHT)))
        throw truncatedOrDamaged(info.path, tj3GetErrorStr(decoder));

    uchar* profile = nullptr;
    if (std::size_t length = 0; tj3GetICCProfile(decoder, &profile, &length) == 0)
        info.iccProfile = QByteArrayView(profile, static_cast<qsizetype>(length)).toByteArray();
    tj3Free(profile);
    if (const int unit = tj3Get(decoder, TJPARAM_DENSITYUNITS); unit != 0)
        adoptResolution(info, tj3Get(decoder, TJPARAM_XDENSITY) / (unit == 1 ? 0.0254 : 0.01));

    QImage image(size, slidePixelFormat);
    if (tj3Decompress8(decoder, bytes, file.size(), image.bits(), 0, TJPF_BGRA) != 0) {
        const std::string_view cause = tj3GetErrorStr(decoder);
        // Some cameras pad the end of the stream.
        if (!cause.ends_with("extraneous bytes before marker 0xd9"))
            throw truncatedOrDamaged(info.path, cause);
    }
    return image;
}

/// Cameras store 10 to 14 bits in 16, which would look almost black.
void stretchToSixteenBits(QImage& image) {
    const bool isGrey = image.format() == QImage::Format_Grayscale16;
    if (!isGrey && image.format() != QImage::Format_RGBX64)
        return;
    cv::Mat samples(image.height(), image.width(), isGrey ? CV_16UC1 : CV_16UC4, image.bits(),
                    static_cast<std::size_t>(image.bytesPerLine()));
    double brightest = 0;
    for (int channel = 0; channel < (isGrey ? 1 : 3); ++channel) {
        cv::Mat plane;
        cv::extractChannel(samples, plane, channel);
        brightest = std::max(brightest, cv::norm(plane, cv::NORM_INF));
    }
    for (const double full : {255, 1023, 4095, 16383})
        if (brightest <= full) {
            samples *= 65535 / full;
            return;
        }
}

QImage decodeLossless(QImageReader& reader, SlideInfo& info) {
    static std::once_flag limitIsSet;
    std::call_once(limitIsSet, [] { QImageReader::setAllocationLimit(maxMegapixels * 8); });
    QImage image = reader.read();
    if (image.isNull())
        throw truncatedOrDamaged(info.path, reader.errorString().toStdString());
    // Qt fills in the screen's resolution where a file states none.
    if (image.dotsPerMeterX() != QImage(1, 1, slidePixelFormat).dotsPerMeterX())
        adoptResolution(info, image.dotsPerMeterX());
    if (image.colorSpace() != QColorSpace::SRgb)
        info.iccProfile = image.colorSpace().iccProfile();
    image.setColorSpace({});
    stretchToSixteenBits(image);
    return std::move(image).convertToFormat(slidePixelFormat);
}

QImage upright(QImage image, QImageIOHandler::Transformations stored) {
    if (stored.testFlag(QImageIOHandler::TransformationMirror))
        image.flip(Qt::Horizontal);
    if (stored.testFlag(QImageIOHandler::TransformationFlip))
        image.flip(Qt::Vertical);
    if (stored.testFlag(QImageIOHandler::TransformationRotate90))
        return image.transformed(QTransform().rotate(90));
    return image;
}

QImage halved(const QImage& image) {
    QImage half((image.width() + 1) / 2, (image.height() + 1) / 2, image.format());
    const cv::Mat source = asMat(image);
    cv::Mat target = asWritableMat(half);
    // In bands, so that evening out an odd side does not copy the whole image.
    constexpr int band = 256;
    cv::Mat even;
    for (int top = 0; top < source.rows; top += band) {
        const int rows = std::min(band, source.rows - top);
        cv::copyMakeBorder(source.rowRange(top, top + rows), even, 0, rows % 2, 0, source.cols % 2,
                           cv::BORDER_REPLICATE);
        const cv::Mat part = target.rowRange(top / 2, (top + even.rows) / 2);
        cv::resize(even, part, part.size(), 0, 0, cv::INTER_AREA);
    }
    return half;
}

class PictureSlide final : public Slide {
public:
    PictureSlide(SlideInfo info, QImage image) : info_(std::move(info)) {
        info_.bounds = {0, 0, static_cast<double>(image.width()),
                        static_cast<double>(image.height())};
        levels_.push_back(std::move(image));
        while (std::max(levels_.back().width(), levels_.back().height()) > coarsestSide)
            levels_.push_back(halved(levels_.back()));
        for (double downsample = 1; const QImage& level : levels_) {
            info_.levels.push_back({level.width(), level.height(), downsample});
            downsample *= 2;
        }
    }

    const SlideInfo& info() const override { return info_; }
    QImage read(int level, const QRect& area) const override {
        return levels_.at(level).copy(area);
    }

private:
    SlideInfo info_;
    std::vector<QImage> levels_;
};

} // namespace

std::shared_ptr<Slide> openPicture(const std::filesystem::path& path) {
    QImageReader reader(toQString(path));
    reader.setDecideFormatFromContent(true);
    reader.setAutoTransform(false);
    const QByteArray format = QImageReader::imageFormat(toQString(path));
    if (format != "png" && format != "jpeg" && format != "tiff")
        return nullptr;

    SlideInfo info{.path = path, .format = format.toUpper().toStdString()};
    const QSize size = reader.size();
    if (size.isEmpty())
        throw truncatedOrDamaged(info.path, "its header is unreadable");
    if (std::int64_t{size.width()} * size.height() > maxMegapixels * 1'000'000)
        throw Error("Cannot open {}: at {} × {} px it is past the limit of {} megapixels for plain "
                    "images. Save it as a tiled pyramidal TIFF.",
                    path.string(), size.width(), size.height(), maxMegapixels);
    const auto stored = reader.transformation();
    QImage image = format == "jpeg" ? decodeJpeg(size, info) : decodeLossless(reader, info);
    return std::make_shared<PictureSlide>(std::move(info), upright(std::move(image), stored));
}

} // namespace stainscope
