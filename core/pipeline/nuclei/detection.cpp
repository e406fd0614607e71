#include "core/pipeline/nuclei/detection.h"

#include "core/cohort/cache.h"
#include "core/pipeline/nuclei/blocks.h"
#include "core/pipeline/nuclei/slide_nuclei.h"
#include "core/pipeline/slide_keys.h"
#include "core/tissue/nucleus_detector.h"

#include <algorithm>
#include <atomic>
#include <ranges>

namespace stainscope {
namespace {

struct Tile {
    bool isSearched = false;
    FoundNuclei found;
};

/// All that has been searched so far, on tissue or not: a new mask or region only adds to it.
struct Stored {
    SlideColours colours;
    std::vector<Tile> tiles;
};

void store(const CacheEntry& entry, Stored& stored) {
    // Another program may have searched other tiles meanwhile.
    if (auto other = entry.load<Stored>())
        for (auto [mine, theirs] : std::views::zip(stored.tiles, other->tiles))
            if (!mine.isSearched && theirs.isSearched)
                mine = std::move(theirs);
    entry.store(stored);
}

void search(const NucleusDetector& detector, const std::vector<int>& missing,
            const CacheEntry& entry, Stored& stored, const Progress& progress) {
    try {
        runOnAllCores(missing.size(), progress, [&](std::size_t index) {
            Tile& tile = stored.tiles[missing[index]];
            tile.found = detector.detect(missing[index]);
            // Damage may be a passing fault of the drive, so such a tile is tried again next time.
            tile.isSearched = tile.found.unread.empty();
        });
    } catch (const Cancelled&) {
        store(entry, stored);
        throw;
    }
    store(entry, stored);
}

/// In level-0 pixels, of `parts` that are in the regions.
double tissueIn(const std::vector<SlideRect>& parts, const TissueMask& mask,
                const OutlineSet& regions) {
    double sum = 0;
    for (const SlideRect& part : parts)
        if (regions.touches(part))
            sum += mask.tissueShare(part) * part.width * part.height;
    return sum;
}

std::vector<SlideRect> inPieces(const SlideRect& area) {
    constexpr int across = 16;
    const double width = area.width / across;
    const double height = area.height / across;
    std::vector<SlideRect> pieces;
    for (int row = 0; row < across; ++row)
        for (int column = 0; column < across; ++column)
            pieces.push_back({area.x + column * width, area.y + row * height, width, height});
    return pieces;
}

} // namespace

std::optional<std::vector<Nucleus>> detectNuclei(const Project& project, const CaseSlide& slide,
                                                 const OutlineSet& regions,
                                                 const std::optional<Progress>& progress) {
    const Staining staining = stainingOf(slide.entry.stain);
    const CacheEntry entry(project, "nuclei", detectionKey(slide, staining));
    auto stored = entry.load<Stored>();
    if (!stored && !progress)
        return std::nullopt;
    if (!stored)
        stored = {.colours = measureColours(*slide.slide, *slide.mpp, staining)};
    const NucleusDetector detector(*slide.slide, *slide.mpp, stored->colours);
    stored->tiles.resize(detector.tileCount());

    std::vector<int> wanted;
    for (int tile = 0; tile < detector.tileCount(); ++tile)
        if (tissueIn({detector.tileArea(tile)}, *slide.tissue, regions) > 0)
            wanted.push_back(tile);
    std::vector<int> missing = wanted;
    std::erase_if(missing, [&](int tile) { return stored->tiles[tile].isSearched; });
    if (!missing.empty()) {
        if (!progress)
            return std::nullopt;
        progress->report(0, std::format("Finding nuclei on {}", slide.entry.stain));
        search(detector, missing, entry, *stored, *progress);
    }

    std::vector<Nucleus> nuclei;
    double lost = 0;
    for (const int tile : wanted) {
        const FoundNuclei& found = stored->tiles[tile].found;
        lost += tissueIn(found.unread, *slide.tissue, regions);
        for (const Nucleus& nucleus : found.nuclei)
            if (liesOnTissue(*slide.tissue, nucleus.centre) && regions.contains(nucleus.centre))
                nuclei.push_back(nucleus);
    }
    if (lost > 0) {
        double total = 0;
        for (const int tile : wanted)
            total += tissueIn(inPieces(detector.tileArea(tile)), *slide.tissue, regions);
        requireMostlyReadable(*slide.slide, lost, total);
    }
    return nuclei;
}

std::vector<Nucleus> measureCentres(const CaseSlide& slide, std::span<const SlidePoint> centres,
                                    const Progress& progress) {
    constexpr double blockMicrons = 512;
    progress.report(0, std::format("Measuring nuclei on {}", slide.entry.stain));
    const NucleusDetector detector(*slide.slide, *slide.mpp,
                                   {stainingOf(slide.entry.stain), glassColour(*slide.slide)});
    std::vector<Nucleus> nuclei(centres.size());
    std::atomic<int> lost = 0;
    const auto blocks = groupByBlock(centres, blockMicrons / *slide.mpp);
    runOnAllCores(blocks.size(), progress, [&](std::size_t block) {
        const FoundNuclei found = detector.measure(blocks[block].centres);
        for (const auto [index, nucleus] : std::views::zip(blocks[block].indices, found.nuclei))
            nuclei[index] = nucleus;
        lost += countWithin(found.unread, blocks[block].centres);
    });
    requireMostlyReadable(*slide.slide, lost, static_cast<double>(centres.size()));
    return nuclei;
}

} // namespace stainscope
