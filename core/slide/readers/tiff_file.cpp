#include "core/slide/readers/tiff_file.h"

#include "core/base/error.h"
#include "core/slide/readers/slide_facts.h"

#include <QFile>
#include <tiffio.h>

#include <algorithm>
#include <cstdarg>

namespace stainscope {
namespace {

constexpr std::uint64_t maxTilePixels = 64'000'000;

int noteError(TIFF* /*tiff*/, void* complaint, const char* /*module*/, const char* format,
              va_list arguments) {
    if (auto& first = *static_cast<std::string*>(complaint); first.empty())
        first = QString::vasprintf(format, arguments).toStdString();
    return 1;
}

/// libjpeg only warns of corrupt data, and makes up the pixels. Other warnings are about tags.
int noteWarning(TIFF* tiff, void* complaint, const char* module, const char* format,
                va_list arguments) {
    const bool isFromJpeg = module && std::string_view(module) == "JPEGLib";
    return isFromJpeg ? noteError(tiff, complaint, module, format, arguments) : 1;
}

template <class Value>
Value field(TIFF* tiff, std::uint32_t tag, Value otherwise = {}) {
    TIFFGetField(tiff, tag, &otherwise);
    return otherwise;
}

template <class Count, class Value>
std::vector<Value> listField(TIFF* tiff, std::uint32_t tag) {
    Count count = 0;
    Value* values = nullptr;
    TIFFGetField(tiff, tag, &count, &values);
    return {values, values + count};
}

bool isJpegYCbCr(TIFF* tiff) {
    return field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION) == COMPRESSION_JPEG &&
           field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_YCBCR;
}

std::string obstacleIn(TIFF* tiff, const TiffImage& image) {
    const auto compression = field<std::uint16_t>(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    if (!TIFFIsCODECConfigured(compression))
        return std::format("its compression ({}) is not supported; JPEG, LZW and Deflate are",
                           compression);
    const auto format = field<std::uint16_t>(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    if ((image.bits != 8 && image.bits != 16) || format != SAMPLEFORMAT_UINT)
        return "its samples are not unsigned integers of 8 or 16 bits";
    const auto colours = field<std::uint16_t>(tiff, TIFFTAG_PHOTOMETRIC);
    const bool isRgb = colours == PHOTOMETRIC_RGB || (isJpegYCbCr(tiff) && !image.isPlanar);
    const bool isReadable =
        isRgb ? image.samples == 3 || image.samples == 4
              : colours == PHOTOMETRIC_MINISBLACK && (image.samples == 1 || image.samples == 3);
    if (!isReadable)
        return "its pixels are neither RGB nor grey";
    return {};
}

QSize tileSizeOf(TIFF* tiff, const TiffImage& image, const std::filesystem::path& path) {
    const std::uint64_t width = field(tiff, TIFFTAG_TILEWIDTH, image.width);
    const std::uint64_t height =
        image.isTiled ? field(tiff, TIFFTAG_TILELENGTH, image.height)
                      : std::min(field(tiff, TIFFTAG_ROWSPERSTRIP, image.height), image.height);
    if (width * height > 0 && width * height <= maxTilePixels)
        return {static_cast<int>(width), static_cast<int>(height)};
    if (image.isTiled)
        throw Error("Cannot open {}: its tiles of {} × {} px are past the limit of {} megapixels.",
                    path.string(), width, height, maxTilePixels / 1'000'000);
    return {};
}

} // namespace

TiffFile::TiffFile(const std::filesystem::path& path) : path_(path), tiff_(nullptr, TIFFClose) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), noteError, &complaint_);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), noteWarning, &complaint_);
    TIFFOpenOptionsSetMaxSingleMemAlloc(options.get(), maxTilePixels * 8);
    // m: a mapped file would swell resident memory, and crash when a network drive goes away.
    // h and O: no image and no tile's place is read until it is needed.
    tiff_.reset(TIFFOpenExt(path.string().c_str(), "rmhO", options.get()));
    if (!tiff_)
        fail();
}

bool TiffFile::isTiff(const std::filesystem::path& path) {
    using namespace std::string_view_literals;
    QFile file(path);
    const std::string start = file.open(QIODevice::ReadOnly) ? file.read(4).toStdString() : "";
    return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

std::vector<TiffImage> TiffFile::images(std::size_t limit) {
    std::vector<TiffImage> found;
    if (!TIFFSetDirectory(tiff_.get(), 0))
        fail();
    found.push_back(describeCurrent());
    while (found.size() < limit && !TIFFLastDirectory(tiff_.get())) {
        if (!TIFFReadDirectory(tiff_.get()))
            fail();
        found.push_back(describeCurrent());
    }
    return found;
}

TiffImage TiffFile::imageAt(std::uint64_t offset) {
    moveTo(offset);
    return describeCurrent();
}

std::expected<cv::Mat, std::string> TiffFile::readTile(const TiffImage& image, int column,
                                                       int row) {
    TIFF* tiff = tiff_.get();
    if (current_ != image.offset)
        moveTo(image.offset);
    const int planeCount = image.isPlanar ? image.samples : 1;
    const int type = CV_MAKETYPE(image.bits == 8 ? CV_8U : CV_16U, image.samples / planeCount);
    const auto x = static_cast<std::uint32_t>(column * image.tileSize.width());
    const auto y = static_cast<std::uint32_t>(row * image.tileSize.height());
    const int rows = image.isTiled ? image.tileSize.height()
                                   : std::min<int>(image.tileSize.height(), image.height - y);

    std::vector<cv::Mat> planes;
    for (int plane = 0; plane < planeCount; ++plane) {
        complaint_.clear();
        const std::uint32_t index = image.isTiled ? TIFFComputeTile(tiff, x, y, 0, plane)
                                                  : TIFFComputeStrip(tiff, y, plane);
        if (TIFFGetStrileByteCount(tiff, index) == 0 && complaint_.empty())
            return cv::Mat();
        const cv::Mat samples(rows, image.tileSize.width(), type);
        const auto size = static_cast<tmsize_t>(samples.total() * samples.elemSize());
        const auto decode = image.isTiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip;
        if (decode(tiff, index, samples.data, size) != size || !complaint_.empty())
            return std::unexpected(complaint_.empty() ? "a tile is cut short" : complaint_);
        planes.push_back(samples);
    }
    if (planeCount > 1)
        cv::merge(std::vector(planes), planes[0]);
    return planes[0];
}

std::string TiffFile::sampleOfEncodedTiles() {
    TIFF* tiff = tiff_.get();
    images(1);
    std::vector<std::uint32_t> sizes(TIFFNumberOfTiles(tiff));
    for (std::uint32_t tile = 0; tile < sizes.size(); ++tile)
        sizes[tile] = TIFFGetStrileByteCount(tiff, tile);
    std::string sample(reinterpret_cast<const char*>(sizes.data()),
                       sizes.size() * sizeof(sizes[0]));

    std::string bytes(1 << 16, '\0');
    for (int round = 0; round < 4; ++round) {
        const auto largest = std::ranges::max_element(sizes);
        const tmsize_t length =
            TIFFReadRawTile(tiff, largest - sizes.begin(), bytes.data(), std::ssize(bytes));
        sample.append(bytes, 0, std::max<tmsize_t>(length, 0));
        *largest = 0;
    }
    return sample;
}

void TiffFile::moveTo(std::uint64_t offset) {
    complaint_.clear();
    current_ = 0;
    if (!TIFFSetSubDirectory(tiff_.get(), offset))
        fail();
    current_ = offset;
    if (isJpegYCbCr(tiff_.get()))
        TIFFSetField(tiff_.get(), TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

TiffImage TiffFile::describeCurrent() {
    TIFF* tiff = tiff_.get();
    current_ = 0;
    TiffImage image{.offset = TIFFCurrentDirOffset(tiff),
                    .width = field<std::uint32_t>(tiff, TIFFTAG_IMAGEWIDTH),
                    .height = field<std::uint32_t>(tiff, TIFFTAG_IMAGELENGTH),
                    .isTiled = TIFFIsTiled(tiff) != 0};
    checkSlideSize(path_, image.width, image.height);
    image.tileSize = tileSizeOf(tiff, image, path_);
    image.samples = field<std::uint16_t>(tiff, TIFFTAG_SAMPLESPERPIXEL, 1);
    image.bits = field<std::uint16_t>(tiff, TIFFTAG_BITSPERSAMPLE, 1);
    image.isPlanar = field<std::uint16_t>(tiff, TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
    const auto extra = listField<std::uint16_t, std::uint16_t>(tiff, TIFFTAG_EXTRASAMPLES);
    image.hasAlpha = image.samples == 4 && !extra.empty() && extra[0] != EXTRASAMPLE_UNSPECIFIED;
    image.isPremultiplied = image.hasAlpha && extra[0] == EXTRASAMPLE_ASSOCALPHA;
    image.obstacle = image.tileSize.isEmpty() ? "its strips are too large; save it in tiles"
                                              : obstacleIn(tiff, image);

    image.subImages = listField<std::uint16_t, std::uint64_t>(tiff, TIFFTAG_SUBIFD);
    image.description = field<const char*>(tiff, TIFFTAG_IMAGEDESCRIPTION, "");
    image.iccProfile =
        QByteArrayView(listField<std::uint32_t, char>(tiff, TIFFTAG_ICCPROFILE)).toByteArray();
    const auto unit = field<std::uint16_t>(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
    if (unit != RESUNIT_NONE)
        image.pixelsPerMetre =
            field<float>(tiff, TIFFTAG_XRESOLUTION) / (unit == RESUNIT_INCH ? 0.0254 : 0.01);

    complaint_.clear();
    const std::uint32_t last = (image.isTiled ? TIFFNumberOfTiles : TIFFNumberOfStrips)(tiff)-1;
    if (TIFFGetStrileOffset(tiff, last) + TIFFGetStrileByteCount(tiff, last) >
        TIFFGetSizeProc(tiff)(TIFFClientdata(tiff)))
        complaint_ = "pixels lie past its end";
    if (!complaint_.empty())
        fail();
    return image;
}

void TiffFile::fail() const {
    throw truncatedOrDamaged(path_, complaint_.empty() ? "its images form a loop" : complaint_);
}

} // namespace stainscope
