// Usage: read_tiles [SLIDE]. Without a slide it makes one.

#include "core/phantom/phantom.h"
#include "core/slide/slide.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"

#include <openslide/openslide.h>

#include <algorithm>
#include <limits>
#include <vector>

using namespace stainscope;

namespace {

constexpr int rounds = 5;

std::vector<QRect> tilesOf(const SlideLevel& level) {
    std::vector<QRect> tiles;
    const QSize size = level.tileSize;
    for (int y = 0; y + size.height() <= level.height; y += size.height())
        for (int x = 0; x + size.width() <= level.width && tiles.size() < 1000; x += size.width())
            tiles.emplace_back(QPoint(x, y), size);
    return tiles;
}

double ourSeconds(const std::filesystem::path& path, const std::vector<QRect>& tiles) {
    const auto slide = openSlide(path);
    return test::secondsFor([&] {
        for (const QRect& tile : tiles)
            (void)slide->read(0, tile);
    });
}

double openSlideSeconds(const std::filesystem::path& path, const std::vector<QRect>& tiles) {
    const std::shared_ptr<openslide_t> slide(openslide_open(path.string().c_str()),
                                             openslide_close);
    std::vector<std::uint32_t> pixels(static_cast<std::size_t>(tiles[0].width()) *
                                      tiles[0].height());
    return test::secondsFor([&] {
        for (const QRect& tile : tiles)
            openslide_read_region(slide.get(), pixels.data(), tile.x(), tile.y(), 0, tile.width(),
                                  tile.height());
    });
}

/// As embedding reads a slide whose scale is not quite the patches'.
void measurePatches(const std::filesystem::path& path) {
    const auto slide = openSlide(path);
    constexpr double side = 224.45;
    const int across = std::min(20, static_cast<int>(slide->info().bounds.width / side));
    const double seconds = test::secondsFor([&] {
        for (int row = 0; row < across; ++row)
            for (int column = 0; column < across; ++column)
                (void)readRgb(*slide, {column * side, row * side, side, side}, {224, 224});
    });
    test::printMeasurement("read-patches", seconds, {},
                           {{"patches_per_second", across * across / seconds}});
}

} // namespace

int main(int argc, char** argv) {
    const test::ScratchFolder folder;
    const std::filesystem::path path = argc > 1 ? argv[1] : folder / "slide.tif";
    if (argc <= 1)
        phantom::writeHugeSlide(path, "H&E", 8192, 0.5);
    const std::vector<QRect> tiles = tilesOf(openSlide(path)->info().levels[0]);

    // Each round opens the file anew, so that neither reader answers from its cache.
    double ours = std::numeric_limits<double>::max();
    double theirs = ours;
    for (int round = 0; round < rounds; ++round) {
        ours = std::min(ours, ourSeconds(path, tiles));
        theirs = std::min(theirs, openSlideSeconds(path, tiles));
    }
    const auto count = static_cast<double>(tiles.size());
    test::printMeasurement(
        "read-tiles", ours, theirs,
        {{"tiles_per_second", count / ours}, {"peer_tiles_per_second", count / theirs}});
    measurePatches(path);
}
