#pragma once

#include <opencv2/core/mat.hpp>

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace stainscope::phantom {

constexpr int tileSide = 256;

constexpr int tilesAcross(int side) {
    return (side + tileSide - 1) / tileSide;
}

/// A square pyramid in which many places may show one stored tile.
struct TiledPyramid {
    struct Level {
        int side = 0;
        /// Row by row: indices into `jpegs`.
        std::vector<std::uint32_t> tiles;
    };

    std::vector<Level> levels;
    std::vector<std::string> jpegs;
};

/// `rgb` is tileSide pixels square.
std::string encodeTile(const cv::Mat3b& rgb);

/// Lays the file out itself, since libtiff cannot point two tiles at the same bytes.
void writeTiledTiff(const std::filesystem::path& path, const TiledPyramid& pyramid, double mpp,
                    const std::string& description);

} // namespace stainscope::phantom
