#include "core/phantom/tiled_tiff.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <turbojpeg.h>

#include <cmath>
#include <memory>

namespace stainscope::phantom {
namespace {

enum class Type : std::uint16_t { Ascii = 2, Short = 3, Long = 4, Rational = 5 };

struct Field {
    std::uint16_t tag = 0;
    Type type = Type::Long;
    std::vector<std::uint32_t> values;
};

void append(std::string& bytes, std::size_t value, int size) {
    for (int i = 0; i < size; ++i)
        bytes.push_back(static_cast<char>(value >> (8 * i)));
}

/// Appends the fields' values, then their directory, and returns where that starts.
std::size_t appendDirectory(std::string& file, const std::vector<Field>& fields, std::size_t next) {
    std::string directory;
    append(directory, fields.size(), 2);
    for (const auto& [tag, type, values] : fields) {
        std::string bytes;
        for (const auto value : values)
            append(bytes, value, type == Type::Ascii ? 1 : type == Type::Short ? 2 : 4);
        append(directory, tag, 2);
        append(directory, static_cast<std::size_t>(type), 2);
        append(directory, type == Type::Rational ? values.size() / 2 : values.size(), 4);
        if (bytes.size() <= 4) {
            bytes.resize(4);
            directory += bytes;
        } else {
            append(directory, file.size(), 4);
            file += bytes;
            file.resize(file.size() + file.size() % 2);
        }
    }
    append(directory, next, 4);
    file += directory;
    return file.size() - directory.size();
}

} // namespace

std::string encodeTile(const cv::Mat3b& rgb) {
    const std::unique_ptr<void, decltype(&tj3Destroy)> encoder(tj3Init(TJINIT_COMPRESS),
                                                               tj3Destroy);
    tj3Set(encoder.get(), TJPARAM_QUALITY, 85);
    tj3Set(encoder.get(), TJPARAM_SUBSAMP, TJSAMP_420);
    unsigned char* jpeg = nullptr;
    std::size_t size = 0;
    const int status =
        tj3Compress8(encoder.get(), rgb.data, tileSide, static_cast<int>(rgb.step[0]), tileSide,
                     TJPF_RGB, &jpeg, &size);
    const std::unique_ptr<void, decltype(&tj3Free)> owner(jpeg, tj3Free);
    if (status != 0)
        throw Error("Cannot encode a tile of the phantom: {}.", tj3GetErrorStr(encoder.get()));
    return {reinterpret_cast<const char*>(jpeg), size};
}

void writeTiledTiff(const std::filesystem::path& path, const TiledPyramid& pyramid, double mpp,
                    const std::string& description) {
    std::string file(8, '\0');
    std::vector<std::uint32_t> starts;
    for (const std::string& jpeg : pyramid.jpegs) {
        starts.push_back(file.size());
        file += jpeg;
    }
    file.resize(file.size() + file.size() % 2);

    std::vector<std::uint32_t> text(description.begin(), description.end());
    text.push_back(0);
    // Coarsest first, so that each directory knows where the next one is.
    std::size_t next = 0;
    for (std::size_t level = pyramid.levels.size(); level-- > 0;) {
        const auto side = static_cast<std::uint32_t>(pyramid.levels[level].side);
        std::vector<std::uint32_t> offsets;
        std::vector<std::uint32_t> sizes;
        for (const auto tile : pyramid.levels[level].tiles) {
            offsets.push_back(starts[tile]);
            sizes.push_back(pyramid.jpegs[tile].size());
        }
        const std::vector<std::uint32_t> perCentimetre{
            1'000'000'000U >> level, static_cast<std::uint32_t>(std::lround(mpp * 1e5))};
        using enum Type;
        next = appendDirectory(file,
                               {{254, Long, {level > 0 ? 1U : 0U}}, // NewSubfileType: reduced
                                {256, Long, {side}},                // ImageWidth
                                {257, Long, {side}},                // ImageLength
                                {258, Short, {8, 8, 8}},            // BitsPerSample
                                {259, Short, {7}},                  // Compression: JPEG
                                {262, Short, {6}},                  // Photometric: YCbCr
                                {270, Ascii, text},                 // ImageDescription
                                {277, Short, {3}},                  // SamplesPerPixel
                                {282, Rational, perCentimetre},     // XResolution
                                {283, Rational, perCentimetre},     // YResolution
                                {284, Short, {1}},                  // PlanarConfiguration
                                {296, Short, {3}},                  // ResolutionUnit: cm
                                {322, Long, {tileSide}},            // TileWidth
                                {323, Long, {tileSide}},            // TileLength
                                {324, Long, offsets},               // TileOffsets
                                {325, Long, sizes},                 // TileByteCounts
                                {530, Short, {2, 2}}},              // YCbCrSubSampling
                               next);
    }
    std::string header("II*\0", 4);
    append(header, next, 4);
    file.replace(0, header.size(), header);
    writeFile(path, file);
}

} // namespace stainscope::phantom
