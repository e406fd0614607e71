#include "core/phantom/phantom.h"

#include "core/base/error.h"
#include "core/phantom/section.h"
#include "core/phantom/tiled_tiff.h"

#include <opencv2/core.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <format>
#include <map>
#include <numeric>

namespace stainscope::phantom {
namespace {

using TileSource = std::function<cv::Mat3b(int column, int row)>;

cv::Rect tileArea(int column, int row, int side = tileSide) {
    return {column * side, row * side, side, side};
}

void check(const CaseSpec& spec) {
    std::ranges::for_each(spec.stains, requireKnownStain);
    const bool inRange = spec.sideMicrons >= 100 && spec.sideMicrons <= 20'000 && spec.mpp >= 0.1 &&
                         spec.mpp <= 50 && spec.sideMicrons / spec.mpp <= 32'768;
    if (!inRange)
        throw Error(
            "A phantom of {} µm at {} µm/px is out of range: it may be 100 to 20,000 µm, at "
            "0.1 to 50 µm/px, and at most 32,768 px.",
            spec.sideMicrons, spec.mpp);
    if (spec.signal == Signal::OneStain && !std::ranges::contains(spec.stains, spec.signalStain))
        throw Error("The phantom's signal is in {}, which is not among its stains.",
                    spec.signalStain);
}

std::string describe(const std::string& stain) {
    return std::format("{}, {}. Not human tissue.", syntheticMark, stain);
}

/// Adds a level, and returns its pixels at half the size, padded to whole tiles.
cv::Mat3b addLevel(TiledPyramid& pyramid, int side, const TileSource& source,
                   const Progress& progress) {
    const int across = tilesAcross(side);
    const std::size_t first = pyramid.jpegs.size();
    auto& level = pyramid.levels.emplace_back(side, std::vector<std::uint32_t>(across * across));
    std::ranges::iota(level.tiles, first);
    pyramid.jpegs.resize(first + level.tiles.size());
    const int halfSide = (across + 1) / 2 * tileSide;
    cv::Mat3b half(halfSide, halfSide, glassColour);
    for (int row = 0; row < across; ++row) {
        progress.report(static_cast<double>(row) / across);
        cv::parallel_for_({0, across}, [&](const cv::Range& columns) {
            for (int column = columns.start; column < columns.end; ++column) {
                const cv::Mat3b tile = source(column, row);
                pyramid.jpegs[first + row * across + column] = encodeTile(tile);
                const cv::Mat3b target = half(tileArea(column, row, tileSide / 2));
                cv::resize(tile, target, target.size(), 0, 0, cv::INTER_AREA);
            }
        });
    }
    return half;
}

TiledPyramid renderPyramid(const Section& section, const Progress& progress) {
    TiledPyramid pyramid;
    cv::Mat3b image = addLevel(
        pyramid, section.side(), [&](int column, int row) { return section.tile(column, row); },
        progress);
    while (pyramid.levels.back().side > tileSide)
        image = addLevel(pyramid, (pyramid.levels.back().side + 1) / 2,
                         [&](int column, int row) { return image(tileArea(column, row)); }, {});
    return pyramid;
}

/// The middle of a section beside its mirror images, which repeats without a seam.
cv::Mat3b endlessTissue(const std::string& stain, double mpp) {
    constexpr int tiles = 8;
    const double drawnMpp = std::min(mpp, 1.0);
    const CaseSpec spec{.seed = 1,
                        .positive = true,
                        .stains = {stain},
                        .sideMicrons = 3 * tiles * tileSide * drawnMpp,
                        .mpp = drawnMpp};
    check(spec);
    const Section section(spec, Gland(spec), 0);
    cv::Mat3b middle(tiles * tileSide, tiles * tileSide);
    for (int row = 0; row < tiles; ++row)
        for (int column = 0; column < tiles; ++column)
            section.tile(tiles + column, tiles + row).copyTo(middle(tileArea(column, row)));
    cv::Mat3b period;
    cv::copyMakeBorder(middle, period, 0, middle.rows, 0, middle.cols, cv::BORDER_REFLECT);
    return period;
}

/// Only the tiles that the outline crosses are encoded one by one. The first JPEG is bare glass.
void addRepeatingLevel(TiledPyramid& pyramid, int side, const cv::Mat3b& tissue,
                       const Outline& outline, double mpp) {
    const auto store = [&](const cv::Mat3b& tile) {
        pyramid.jpegs.push_back(encodeTile(tile));
        return static_cast<std::uint32_t>(pyramid.jpegs.size() - 1);
    };
    const int across = tilesAcross(side);
    const int period = tissue.rows / tileSide;
    std::map<int, std::uint32_t> stored;
    auto& tiles = pyramid.levels.emplace_back(side).tiles;
    for (int place = 0; place < across * across; ++place) {
        const int column = place % across;
        const int row = place / across;
        const auto depthAt = [&](SlidePoint point) {
            return outline.depth(
                       {(column * tileSide + point.x) * mpp, (row * tileSide + point.y) * mpp}) /
                   mpp;
        };
        const cv::Mat3b whole = tissue(tileArea(column % period, row % period));
        double least = depthAt({tileSide / 2.0, tileSide / 2.0});
        double most = least;
        cv::Mat1f depth;
        if (std::abs(least) < tileSide + 25 / mpp) {
            depth = sampleOverTile(depthAt, 16);
            cv::minMaxLoc(depth, &least, &most);
        }
        if (most <= 0) {
            tiles.push_back(0);
        } else if (least > 0) {
            auto& index = stored[row % period * period + column % period];
            if (index == 0)
                index = store(whole);
            tiles.push_back(index);
        } else {
            tiles.push_back(store(whole.clone().setTo(glassColour, depth <= 0)));
        }
    }
}

} // namespace

CaseTruth writeCase(const CaseSpec& spec, const std::filesystem::path& folder,
                    const std::string& id, const Progress& progress) {
    check(spec);
    const Gland gland(spec);
    CaseTruth truth{.foci = plantedFoci(spec, gland)};
    for (std::size_t index = 0; index < spec.stains.size(); ++index) {
        const std::string& stain = spec.stains[index];
        const Section section(spec, gland, index);
        const auto path = folder / std::format("{}_{}.tif", id, stain);
        writeTiledTiff(path, renderPyramid(section, progress.step(index, spec.stains.size())),
                       spec.mpp, describe(stain));
        truth.sections.push_back({stain, path, [mounting = section.mounting()](SlidePoint point) {
                                      return mounting.toCase(point).point;
                                  }});
    }
    progress.report(1);
    return truth;
}

void writeHugeSlide(const std::filesystem::path& path, const std::string& stain, int sidePixels,
                    double mpp) {
    if (sidePixels < 1 || sidePixels > 1'000'000)
        throw Error("Cannot write {}: its side must be 1 to 1,000,000 px.", path.string());
    cv::Mat3b tissue = endlessTissue(stain, mpp);
    Random random(1);
    const double microns = sidePixels * mpp;
    const Outline outline({microns / 2, microns / 2}, 0.49 * microns, random);
    TiledPyramid pyramid{.jpegs = {encodeTile(cv::Mat3b(tileSide, tileSide, glassColour))}};
    for (int shrink = 1; pyramid.levels.empty() || pyramid.levels.back().side > tileSide;
         shrink *= 2) {
        addRepeatingLevel(pyramid, (sidePixels + shrink - 1) / shrink, tissue, outline,
                          mpp * shrink);
        cv::resize(tissue, tissue, {}, 0.5, 0.5, cv::INTER_AREA);
        if (tissue.rows < tileSide)
            tissue = cv::repeat(tissue, 2, 2);
    }
    writeTiledTiff(path, pyramid, mpp, describe(stain));
}

} // namespace stainscope::phantom
