#include "core/pipeline/measure/dab_pixels.h"

#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/pipeline/measure/measurable.h"
#include "core/pipeline/side_by_side.h"
#include "core/tissue/stains.h"

#include <QThread>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <optional>
#include <ranges>

namespace stainscope {
namespace {

using BlockTally = DabTally<std::uint32_t>;

/// The coarsest stored level that is as fine as a 20× scan, so that nothing is resampled.
int levelToMeasure(const CaseSlide& slide) {
    const std::vector<SlideLevel>& levels = slide.slide->info().levels;
    int chosen = 0;
    for (int level = 1; level < std::ssize(levels); ++level)
        if (!levels[level].isComputed && levels[level].downsample * *slide.mpp <= 0.6)
            chosen = level;
    return chosen;
}

/// The first pixel whose middle is at or past `position`.
int pixelFrom(double position, double downsample) {
    return static_cast<int>(std::ceil(std::clamp(position / downsample - 0.5, -1.0, 1e9)));
}

/// One level of a slide, in numbered blocks of whole tiles.
class Blocks {
public:
    explicit Blocks(const CaseSlide& slide)
        : slide_(slide), index_(levelToMeasure(slide)), level_(slide.slide->info().levels[index_]),
          size_(sideFor(level_.tileSize.width()), sideFor(level_.tileSize.height())),
          across_((level_.width - 1) / size_.width() + 1) {}

    [[nodiscard]] double downsample() const { return level_.downsample; }
    [[nodiscard]] DabArea emptyArea() const {
        return {.squareMmAPixel = std::pow(downsample() * *slide_.mpp / 1000, 2)};
    }

    [[nodiscard]] QRect pixelsOf(const SlideRect& area) const {
        return QRect(QPoint(pixelFrom(area.x, downsample()), pixelFrom(area.y, downsample())),
                     QPoint(pixelFrom(area.x + area.width, downsample()) - 1,
                            pixelFrom(area.y + area.height, downsample()) - 1)) &
               QRect(0, 0, level_.width, level_.height);
    }
    [[nodiscard]] QRect pixelsOf(int block) const {
        return QRect({block % across_ * size_.width(), block / across_ * size_.height()}, size_) &
               QRect(0, 0, level_.width, level_.height);
    }

    /// Those that hold tissue, in rising order.
    [[nodiscard]] std::vector<int> under(const SlideRect& area) const {
        const QRect pixels = pixelsOf(area);
        std::vector<int> blocks;
        if (pixels.isEmpty())
            return blocks;
        for (int y = pixels.top() / size_.height(); y <= pixels.bottom() / size_.height(); ++y)
            for (int x = pixels.left() / size_.width(); x <= pixels.right() / size_.width(); ++x)
                if (hasTissue(pixelsOf(y * across_ + x) & pixels))
                    blocks.push_back(y * across_ + x);
        return blocks;
    }

    /// `visit(position in blocks, image)` runs on any thread. The image is null if damaged.
    void read(const std::vector<int>& blocks, const Progress& progress, const auto& visit) {
        if (blocks.empty())
            return;
        separation_.emplace(Staining::HaematoxylinDab, glassColour(*slide_.slide));
        runSideBySide(blocks.size(), QThread::idealThreadCount(), progress,
                      [&](std::size_t position, const Progress&) {
                          QImage image;
                          try {
                              image = slide_.slide->read(index_, pixelsOf(blocks[position]));
                          } catch (const Error&) {
                              image = {};
                          }
                          visit(position, image);
                      });
    }

    /// Adds the tissue among the level's pixels `from` to before `to` of row `y`.
    void count(const QImage& image, QPoint corner, int y, int from, int to,
               BlockTally& tally) const {
        const TissueMask& mask = *slide_.tissue;
        const double maskY = ((y + 0.5) * downsample() - mask.area.y) / mask.area.height;
        if (maskY < 0 || maskY >= 1)
            return;
        const uchar* ground = mask.ground.constScanLine(maskY * mask.ground.height());
        const double cell = mask.area.width / mask.ground.width();
        const auto* colours = reinterpret_cast<const QRgb*>(image.constScanLine(y - corner.y()));
        const StainSeparation& separation = *separation_;
        for (int column = std::max(0.0, (from * downsample() - mask.area.x) / cell);
             column < mask.ground.width(); ++column) {
            const int start = pixelFrom(mask.area.x + column * cell, downsample());
            if (start >= to)
                break;
            if (Ground{ground[column]} != Ground::Tissue)
                continue;
            const int end =
                std::min(to, pixelFrom(mask.area.x + (column + 1) * cell, downsample()));
            for (int x = std::max(from, start); x < end; ++x)
                if (const QRgb colour = colours[x - corner.x()]; qAlpha(colour) == 255)
                    ++tally.byLevel[dabLevelOf(separation.density(Dye::Dab, colour))];
        }
    }

    [[nodiscard]] BlockTally tallyOf(const QImage& image, int block, const QRect& part) const {
        BlockTally tally;
        const QRect whole = pixelsOf(block);
        const QRect pixels = whole & part;
        for (int y = pixels.top(); y <= pixels.bottom() && !image.isNull(); ++y)
            count(image, whole.topLeft(), y, pixels.left(), pixels.right() + 1, tally);
        return tally;
    }

private:
    static int sideFor(int tileSide) {
        constexpr int wanted = 512;
        return tileSide > 4 * wanted ? wanted : tileSide * std::max(1, wanted / tileSide);
    }

    [[nodiscard]] bool hasTissue(const QRect& pixels) const {
        const double step = downsample();
        return slide_.tissue->tissueShare({pixels.x() * step, pixels.y() * step,
                                           pixels.width() * step, pixels.height() * step}) > 0;
    }

    const CaseSlide& slide_;
    int index_;
    SlideLevel level_;
    QSize size_;
    int across_;
    std::optional<StainSeparation> separation_;
};

struct TissueTallies {
    /// Rising.
    std::vector<int> blocks;
    std::vector<BlockTally> tallies;
};

CacheEntry entryFor(const Project& project, const CaseSlide& slide, const auto&... what) {
    return {project, "dab",
            digest(record::pack(dabMethodVersion, measuredTissueKey(slide), what...))};
}

/// Calls `visit(y, from, to)` for the runs of the level's pixels that the region has in `pixels`.
void forEachRun(const ScanlineRegion& region, double downsample, const QRect& pixels,
                const auto& visit) {
    for (int y = pixels.top(); y <= pixels.bottom(); ++y) {
        for (const auto& stretch : region.row(y)) {
            const int from = std::max(pixels.left(), pixelFrom(stretch.from, downsample));
            const int to = std::min(pixels.right() + 1, pixelFrom(stretch.to, downsample));
            if (from < to)
                visit(y, from, to);
        }
    }
}

} // namespace

double dabRowHeight(const CaseSlide& slide) {
    return Blocks(slide).downsample();
}

DabArea dabAreaOfTissue(const Project& project, const CaseSlide& slide, const Progress& progress) {
    Blocks blocks(slide);
    DabArea area = blocks.emptyArea();
    const CacheEntry entry = entryFor(project, slide);
    auto known = entry.load<TissueTallies>();
    if (!known) {
        known = {.blocks = blocks.under(slide.tissue->area)};
        known->tallies.resize(known->blocks.size());
        std::mutex mutex;
        blocks.read(known->blocks, progress, [&](std::size_t position, const QImage& image) {
            const int block = known->blocks[position];
            known->tallies[position] = blocks.tallyOf(image, block, blocks.pixelsOf(block));
            const std::scoped_lock lock(mutex);
            area.hasDamage |= image.isNull();
        });
        // A drive that failed may answer next time.
        if (!area.hasDamage)
            entry.store(*known);
    }
    for (const BlockTally& tally : known->tallies)
        area.pixels.add(tally);
    return area;
}

DabArea dabAreaIn(const Project& project, const CaseSlide& slide, const ScanlineRegion& region,
                  const Progress& progress) {
    Blocks blocks(slide);
    DabArea area = blocks.emptyArea();
    const auto known = entryFor(project, slide).load<TissueTallies>().value_or(TissueTallies());
    std::vector<int> toRead;
    for (const int block : blocks.under(region.bounds())) {
        const QRect pixels = blocks.pixelsOf(block);
        int covered = 0;
        forEachRun(region, blocks.downsample(), pixels,
                   [&](int, int from, int to) { covered += to - from; });
        const auto found = std::ranges::equal_range(known.blocks, block);
        if (covered == pixels.width() * pixels.height() && !found.empty())
            area.pixels.add(known.tallies[found.begin() - known.blocks.begin()]);
        else if (covered > 0)
            toRead.push_back(block);
    }

    std::mutex mutex;
    blocks.read(toRead, progress, [&](std::size_t position, const QImage& image) {
        const QRect pixels = blocks.pixelsOf(toRead[position]);
        BlockTally tally;
        if (!image.isNull())
            forEachRun(region, blocks.downsample(), pixels, [&](int y, int from, int to) {
                blocks.count(image, pixels.topLeft(), y, from, to, tally);
            });
        const std::scoped_lock lock(mutex);
        area.pixels.add(tally);
        area.hasDamage |= image.isNull();
    });
    return area;
}

std::vector<BlockTally> dabOfPatches(const Project& project, const CaseSlide& slide,
                                     const std::vector<SlideRect>& patches,
                                     const Progress& progress) {
    const CacheEntry entry = entryFor(project, slide, patches);
    if (auto known = entry.load<std::vector<BlockTally>>())
        return std::move(*known);

    Blocks blocks(slide);
    std::map<int, std::vector<std::size_t>> patchesByBlock;
    for (std::size_t patch = 0; patch < patches.size(); ++patch)
        for (const int block : blocks.under(patches[patch]))
            patchesByBlock[block].push_back(patch);
    const auto toRead = patchesByBlock | std::views::keys | std::ranges::to<std::vector>();

    std::vector<BlockTally> tallies(patches.size());
    std::mutex mutex;
    bool hasDamage = false;
    blocks.read(toRead, progress, [&](std::size_t position, const QImage& image) {
        const int block = toRead[position];
        for (const std::size_t patch : patchesByBlock.at(block)) {
            const BlockTally part = blocks.tallyOf(image, block, blocks.pixelsOf(patches[patch]));
            const std::scoped_lock lock(mutex);
            tallies[patch].add(part);
            hasDamage |= image.isNull();
        }
    });
    if (!hasDamage)
        entry.store(tallies);
    return tallies;
}

} // namespace stainscope
