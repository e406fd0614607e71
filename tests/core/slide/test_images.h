#pragma once

#include "core/io/files.h"
#include "core/slide/image_mat.h"
#include "core/slide/slide.h"

#include <opencv2/imgproc.hpp>
#include <tiffio.h>

#include <string>
#include <vector>

namespace stainscope::test {

/// Smooth enough for JPEG, and different at every place and in every channel.
inline cv::Mat mottled(int width, int height, std::uint64_t seed = 1) {
    cv::Mat coarse(height / 16 + 2, width / 16 + 2, CV_8UC3);
    cv::RNG(seed).fill(coarse, cv::RNG::UNIFORM, 40, 230);
    cv::Mat rgb;
    cv::resize(coarse, rgb, {width, height}, 0, 0, cv::INTER_CUBIC);
    return rgb;
}

inline QImage toImage(const cv::Mat& rgb) {
    return QImage(rgb.data, rgb.cols, rgb.rows, static_cast<qsizetype>(rgb.step),
                  QImage::Format_RGB888)
        .copy();
}

inline double largestDifference(const QImage& image, const cv::Mat& rgb) {
    return cv::norm(asMat(image.convertToFormat(QImage::Format_RGB888)), rgb, cv::NORM_INF);
}

inline QImage wholeLevel(const Slide& slide, int level) {
    const SlideLevel& size = slide.info().levels.at(level);
    return slide.read(level, {0, 0, size.width, size.height});
}

struct TiffForm {
    int compression = COMPRESSION_ADOBE_DEFLATE;
    int photometric = PHOTOMETRIC_RGB;
    /// 0 for strips.
    int tileSide = 128;
    int levelCount = 3;
    bool planar = false;
    bool subImages = false;
    std::string description;
    double dpi = 0;
    /// Levels narrower than this lack their first column of tiles.
    int sparseBelow = 0;
};

inline void writeTiffImage(TIFF* tiff, const cv::Mat& pixels, const TiffForm& form) {
    TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, pixels.cols);
    TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, pixels.rows);
    TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, pixels.channels());
    TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, static_cast<int>(pixels.elemSize1() * 8));
    TIFFSetField(tiff, TIFFTAG_PLANARCONFIG,
                 form.planar ? PLANARCONFIG_SEPARATE : PLANARCONFIG_CONTIG);
    TIFFSetField(tiff, TIFFTAG_COMPRESSION, form.compression);
    TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, form.photometric);
    if (form.photometric == PHOTOMETRIC_YCBCR)
        TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
    if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; pixels.channels() == 4)
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);

    std::vector<cv::Mat> planes{pixels};
    if (form.planar)
        cv::split(pixels, planes);
    const int side = form.tileSide;
    TIFFSetField(tiff, side > 0 ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, side > 0 ? side : 48);
    if (side > 0)
        TIFFSetField(tiff, TIFFTAG_TILEWIDTH, side);
    for (int plane = 0; plane < std::ssize(planes); ++plane)
        for (int y = 0; y < pixels.rows; y += std::max(side, 1)) {
            if (side == 0)
                TIFFWriteScanline(tiff, planes[plane].row(y).clone().data, y, plane);
            for (int x = pixels.cols < form.sparseBelow ? side : 0; side > 0 && x < pixels.cols;
                 x += side) {
                const cv::Mat part =
                    planes[plane](cv::Rect(x, y, side, side) & cv::Rect({}, pixels.size()));
                cv::Mat tile;
                cv::copyMakeBorder(part, tile, 0, side - part.rows, 0, side - part.cols,
                                   cv::BORDER_REPLICATE);
                TIFFWriteTile(tiff, tile.data, x, y, 0, plane);
            }
        }
    TIFFWriteDirectory(tiff);
}

/// One pyramid for each of `images`.
inline void writeTiff(const std::filesystem::path& path, const std::vector<cv::Mat>& images,
                      const TiffForm& form = {}) {
    TIFF* tiff = TIFFOpen(path.string().c_str(), "w");
    for (cv::Mat level : images) {
        TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, form.description.c_str());
        if (form.dpi > 0) {
            TIFFSetField(tiff, TIFFTAG_XRESOLUTION, form.dpi);
            TIFFSetField(tiff, TIFFTAG_YRESOLUTION, form.dpi);
        }
        if (const std::vector<toff_t> offsets(form.levelCount - 1); form.subImages)
            TIFFSetField(tiff, TIFFTAG_SUBIFD, form.levelCount - 1, offsets.data());
        writeTiffImage(tiff, level, form);
        for (int index = 1; index < form.levelCount; ++index) {
            const cv::Size half = level.size() / 2;
            cv::resize(level(cv::Rect({}, half * 2)).clone(), level, half, 0, 0, cv::INTER_AREA);
            TIFFSetField(tiff, TIFFTAG_SUBFILETYPE, FILETYPE_REDUCEDIMAGE);
            writeTiffImage(tiff, level, form);
        }
    }
    TIFFClose(tiff);
}

/// Overwrites the second half of the tile that holds pixel (x, y) of a level.
inline void damageTile(const std::filesystem::path& path, int level, int x, int y) {
    TIFF* tiff = TIFFOpen(path.string().c_str(), "r");
    TIFFSetDirectory(tiff, level);
    const std::uint32_t tile = TIFFComputeTile(tiff, x, y, 0, 0);
    const std::size_t half = TIFFGetStrileByteCount(tiff, tile) / 2;
    std::string bytes = readFile(path);
    bytes.replace(TIFFGetStrileOffset(tiff, tile) + half, half, half, '\xff');
    TIFFClose(tiff);
    writeFile(path, bytes);
}

inline void truncate(const std::filesystem::path& path) {
    std::filesystem::resize_file(path, std::filesystem::file_size(path) * 2 / 3);
}

} // namespace stainscope::test
