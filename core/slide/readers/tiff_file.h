#pragma once

#include <QImage>
#include <opencv2/core.hpp>

#include <cstdint>
#include <expected>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

struct tiff;

namespace stainscope {

/// One image of a TIFF file.
struct TiffImage {
    std::uint64_t offset = 0;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    /// Strips count as tiles that are as wide as the image.
    QSize tileSize;
    bool isTiled = false;
    std::uint16_t samples = 1;
    std::uint16_t bits = 8;
    bool isPlanar = false;
    bool hasAlpha = false;
    bool isPremultiplied = false;
    /// Why readTile() cannot decode it; empty if it can.
    std::string obstacle;

    std::vector<std::uint64_t> subImages;
    std::string description;
    double pixelsPerMetre = 0;
    QByteArray iccProfile;
};

/// A libtiff handle, for one thread at a time. Failures throw an Error that names the file.
class TiffFile {
public:
    explicit TiffFile(const std::filesystem::path& path);
    TiffFile(const TiffFile&) = delete;
    TiffFile& operator=(const TiffFile&) = delete;

    static bool isTiff(const std::filesystem::path& path);

    /// The first `limit` images of the main chain.
    std::vector<TiffImage> images(std::size_t limit);
    TiffImage imageAt(std::uint64_t offset);

    /// The offset of the image that was read last.
    [[nodiscard]] std::uint64_t current() const { return current_; }

    /// Interleaved samples, or none for a tile that was never written; or else what is wrong.
    std::expected<cv::Mat, std::string> readTile(const TiffImage& image, int column, int row);

    /// The size of every tile of the first image, and the bytes of its largest tiles.
    std::string sampleOfEncodedTiles();

private:
    void moveTo(std::uint64_t offset);
    TiffImage describeCurrent();
    [[noreturn]] void fail() const;

    std::filesystem::path path_;
    /// The first thing that libtiff objected to since this was cleared.
    std::string complaint_;
    std::uint64_t current_ = 0;
    std::unique_ptr<tiff, void (*)(tiff*)> tiff_;
};

} // namespace stainscope
