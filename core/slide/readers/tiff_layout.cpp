#include "core/slide/readers/tiff_layout.h"

#include "core/base/error.h"
#include "core/slide/readers/slide_facts.h"

#include <QRegularExpression>
#include <QXmlStreamReader>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace stainscope {
namespace {

constexpr std::size_t maxImages = 256;

QSize sizeOf(const TiffImage& image) {
    return {static_cast<int>(image.width), static_cast<int>(image.height)};
}

/// Labels, macro photographs and further planes share the file, and differ in shape or size.
bool isReductionOf(const TiffImage& image, const TiffImage& finer) {
    const double factor =
        std::max<double>(finer.width, finer.height) / std::max(image.width, image.height);
    const auto fits = [&](double side, double finerSide) {
        return std::abs(finerSide / factor - side) <= std::max(2.0, 0.01 * side);
    };
    return factor > 1.2 && fits(image.width, finer.width) && fits(image.height, finer.height);
}

std::vector<TiffImage> pyramidOf(TiffFile& file, const TiffImage& finest,
                                 std::vector<TiffImage> candidates = {}) {
    for (const std::uint64_t offset : finest.subImages | std::views::take(maxImages))
        candidates.push_back(file.imageAt(offset));
    std::ranges::stable_sort(candidates, std::greater(), &TiffImage::width);
    std::vector<TiffImage> pyramid{finest};
    for (TiffImage& image : candidates)
        if (isReductionOf(image, pyramid.back()))
            pyramid.push_back(std::move(image));
    return pyramid;
}

/// The attributes of the first image's Pixels element, if `description` is OME-XML.
std::optional<QXmlStreamAttributes> omePixels(const std::string& description) {
    QXmlStreamReader xml(QByteArray::fromStdString(description));
    if (!xml.readNextStartElement() || xml.name() != u"OME")
        return {};
    while (!xml.atEnd())
        if (xml.readNext() == QXmlStreamReader::StartElement && xml.name() == u"Pixels")
            return xml.attributes();
    return {};
}

void readOmeScale(const QXmlStreamAttributes& pixels, SlideInfo& info) {
    // With the micro sign, the Greek letter and a stand-in: writers use all three.
    static const std::map<QString, double> micronsIn = {{"", 1},     {"\u00b5m", 1}, {"\u03bcm", 1},
                                                        {"um", 1},   {"nm", 1e-3},   {"mm", 1e3},
                                                        {"cm", 1e4}, {"m", 1e6}};
    if (!pixels.hasAttribute("PhysicalSizeX"))
        return;
    const QString unit = pixels.value("PhysicalSizeXUnit").toString();
    if (micronsIn.contains(unit))
        adoptMpp(info, pixels.value("PhysicalSizeX").toDouble() * micronsIn.at(unit),
                 "OME metadata");
    else
        info.mppSource = std::format("OME metadata has the unknown unit “{}”", unit.toStdString());
}

/// The images that hold the colours of the first focal plane and time point.
std::vector<TiffImage> omeChannels(const QXmlStreamAttributes& pixels,
                                   const std::vector<TiffImage>& images,
                                   const std::filesystem::path& path) {
    const int count = pixels.value("SizeC").toInt();
    if (images[0].samples > 1 || count <= 1)
        return {images[0]};
    if (count != 3)
        throw Error("Cannot open {}: it has {} channels, and only RGB OME-TIFF is supported.",
                    path.string(), count);
    std::size_t stride = 1;
    const QStringView order = pixels.value("DimensionOrder");
    for (const QChar axis : {u'Z', u'T'})
        if (order.indexOf(axis) < order.indexOf(u'C'))
            stride *= std::max<std::size_t>(1, pixels.value(QString("Size") + axis).toUShort());
    if (2 * stride >= images.size())
        throw Error("Cannot open {}: some of its channels are missing or in other files.",
                    path.string());
    return {images[0], images[stride], images[2 * stride]};
}

void arrangeOme(TiffFile& file, const std::vector<TiffImage>& images,
                const QXmlStreamAttributes& pixels, TiffLayout& layout) {
    const std::filesystem::path& path = layout.info.path;
    const std::vector<TiffImage> channels = omeChannels(pixels, images, path);
    for (const TiffImage& channel : channels) {
        const std::vector<TiffImage> pyramid = pyramidOf(file, channel);
        layout.levels.resize(std::max(layout.levels.size(), pyramid.size()));
        for (std::size_t level = 0; level < pyramid.size(); ++level)
            layout.levels[level].push_back(pyramid[level]);
    }
    const auto form = [](const TiffImage& image) {
        return std::tuple(sizeOf(image), image.tileSize, image.samples, image.bits);
    };
    for (const std::vector<TiffImage>& level : layout.levels)
        for (const TiffImage& image : level) {
            if (!image.obstacle.empty())
                throw Error("Cannot open {}: {}.", path.string(), image.obstacle);
            if (level.size() != channels.size() || form(image) != form(level[0]))
                throw truncatedOrDamaged(path, "its channels differ in size");
        }
    layout.info.format = "OME-TIFF";
    if (const int bits = pixels.value("SignificantBits").toInt(); bits >= 8 && bits < 16)
        layout.significantBits = bits;
    readOmeScale(pixels, layout.info);
}

void readScale(const TiffImage& finest, SlideInfo& info) {
    if (!finest.description.starts_with("Aperio")) {
        info.format = tiledTiffFormat;
        adoptResolution(info, finest.pixelsPerMetre);
        return;
    }
    info.format = aperioFormat;
    static const QRegularExpression mpp(R"(\|\s*MPP\s*=([^|;]+))");
    if (const auto match = mpp.match(QString::fromStdString(finest.description)); match.hasMatch())
        adoptMpp(info, match.captured(1).replace(',', '.').toDouble(), info.format + " metadata");
}

} // namespace

std::optional<TiffLayout> readTiffLayout(const std::filesystem::path& path) {
    TiffFile file(path);
    const std::vector<TiffImage> images = file.images(maxImages);
    const TiffImage& finest = images[0];
    TiffLayout layout{.info = {.path = path}};

    if (const auto pixels = omePixels(finest.description)) {
        arrangeOme(file, images, *pixels, layout);
    } else {
        auto tiled = images | std::views::filter(&TiffImage::isTiled);
        for (TiffImage& image : pyramidOf(file, finest, {tiled.begin(), tiled.end()})) {
            if (!finest.isTiled || !image.obstacle.empty())
                return {};
            layout.levels.push_back({std::move(image)});
        }
        readScale(finest, layout.info);
    }

    for (const std::vector<TiffImage>& channels : layout.levels) {
        const QSize size = sizeOf(channels[0]);
        SlideLevel level{size.width(), size.height(), downsampleOf(size, sizeOf(finest))};
        suggestTileSize(level, channels[0].tileSize);
        layout.info.levels.push_back(level);
    }
    layout.info.bounds = {0, 0, static_cast<double>(finest.width),
                          static_cast<double>(finest.height)};
    layout.info.iccProfile = finest.iccProfile;
    layout.info.synthetic = describesPhantom(finest.description);
    return layout;
}

} // namespace stainscope
