#include "core/pipeline/measure/dab_measurement.h"

#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/measure/dab_pixels.h"
#include "core/pipeline/measure/each_nucleus.h"
#include "core/pipeline/measure/measurable.h"
#include "core/pipeline/nuclei/nuclei_store.h"

#include <format>
#include <ranges>

namespace stainscope {
namespace {

using CellTally = DabTally<std::uint64_t>;

struct Tallies {
    DabArea area;
    CellTally cells;
};

/// The work on one stain.
class StainWork {
public:
    StainWork(const Project& project, const CaseSlides& slides, std::size_t slide,
              const Annotation* region);

    /// Whether the cache has the result.
    bool recall();
    void measureArea(const Progress& progress);
    void countCells(const Progress& progress);

    [[nodiscard]] StainDab result() const;

private:
    void carryRegion(const CaseSlides& slides, const Annotation& region);
    [[nodiscard]] bool showsCells() const { return *slide_.mpp <= coarsestCellMpp; }
    [[nodiscard]] CacheEntry entry() const {
        return {project_, "dab",
                digest(record::pack(dabMethodVersion, tissueNucleiKey(project_, slide_)))};
    }

    const Project& project_;
    const CaseSlide& slide_;
    std::size_t index_;
    /// Empty for all the tissue.
    std::optional<ScanlineRegion> region_;
    std::string obstacle_;
    bool isPlaceDoubtful_ = false;
    std::optional<DabArea> area_;
    std::optional<CellTally> cells_;
};

StainWork::StainWork(const Project& project, const CaseSlides& slides, std::size_t slide,
                     const Annotation* region)
    : project_(project), slide_(slides.slides[slide]), index_(slide),
      obstacle_(whyUnmeasurable(slide_)) {
    if (region && obstacle_.empty())
        carryRegion(slides, *region);
}

void StainWork::carryRegion(const CaseSlides& slides, const Annotation& region) {
    const std::optional<Roi> carried = roiOn(slides, region, index_);
    if (!carried) {
        obstacle_ = "It is not aligned to the slide that has the region.";
        return;
    }
    isPlaceDoubtful_ = isCarriedDoubtfully(slides, region, index_);
    region_.emplace(std::span(&*carried, 1), slide_.tissue->area, dabRowHeight(slide_));
}

bool StainWork::recall() {
    if (region_ || !obstacle_.empty())
        return false;
    if (const auto known = entry().load<Tallies>()) {
        area_ = known->area;
        cells_ = known->cells;
    }
    return area_.has_value();
}

void StainWork::measureArea(const Progress& progress) {
    if (!obstacle_.empty() || recall())
        return;
    progress.report(0, std::format("Measuring DAB on {}", slide_.entry.stain));
    area_ = region_ ? dabAreaIn(project_, slide_, *region_, progress)
                    : dabAreaOfTissue(project_, slide_, progress);
}

void StainWork::countCells(const Progress& progress) {
    if (!area_ || cells_)
        return;
    CellTally& cells = cells_.emplace();
    const std::string nuclei = tissueNucleiKey(project_, slide_);
    if (showsCells()) {
        progress.report(0, std::format("Counting cells on {}", slide_.entry.stain));
        forEachNucleus(project_, slide_, region_ ? region_->bounds() : slide_.tissue->area,
                       progress, [&](const Nucleus& nucleus) {
                           if (!region_ || region_->contains(nucleus.centre))
                               ++cells.byLevel[dabLevelOf(nucleus.dabOfCell())];
                       });
    }
    // Centres that were imported meanwhile are not the ones counted.
    if (!region_ && !area_->hasDamage && nuclei == tissueNucleiKey(project_, slide_))
        entry().store(Tallies{*area_, cells});
}

StainDab StainWork::result() const {
    StainDab result{.slide = index_, .stain = slide_.entry.stain};
    if (!area_) {
        result.warnings.push_back(obstacle_);
        return result;
    }
    result.pixels = area_->pixels;
    result.squareMmAPixel = area_->squareMmAPixel;
    if (isPlaceDoubtful_)
        result.warnings.emplace_back(
            "The alignment is doubtful, so the region may cover other tissue there.");
    if (area_->hasDamage)
        result.warnings.emplace_back("Parts of its slide are damaged, and are left out.");
    if (area_->pixels.total() == 0)
        result.warnings.emplace_back("It has no tissue there.");
    if (showsCells() && cells_ && loadImportedNuclei(project_, slide_.fingerprint))
        result.warnings.emplace_back(
            "Its cells are the imported nuclei, which may not cover all of this tissue.");
    if (showsCells())
        result.cells = cells_;
    else
        result.warnings.push_back(
            std::format("At {:.3g} µm/px its slide is too coarse to count cells.", *slide_.mpp));
    return result;
}

std::vector<StainWork> workOn(const Project& project, const CaseSlides& slides,
                              const Annotation* region) {
    std::vector<StainWork> work;
    for (std::size_t slide = 0; slide < slides.slides.size(); ++slide)
        if (hasDab(slides.slides[slide].entry.stain))
            work.emplace_back(project, slides, slide, region);
    return work;
}

std::vector<StainDab> resultsOf(const std::vector<StainWork>& work) {
    return work | std::views::transform(&StainWork::result) | std::ranges::to<std::vector>();
}

std::string regionName(const Annotation* region) {
    if (!region)
        return "tissue";
    // With the start of its id, since many shapes share a class.
    return !region->name.empty()
               ? region->name
               : trimmed(region->classification.name + ' ' + region->id.substr(0, 8));
}

} // namespace

DabFigures StainDab::at(double threshold) const {
    DabFigures figures;
    if (pixels) {
        figures.tissueArea = pixels->total() * squareMmAPixel;
        figures.positiveArea = pixels->from(threshold) * squareMmAPixel;
        figures.areaShare = pixels->shareFrom(threshold);
    }
    if (cells) {
        figures.cells = cells->total();
        figures.positiveCells = cells->from(threshold);
        figures.cellShare = cells->shareFrom(threshold);
        if (figures.tissueArea > 0)
            figures.positiveCellsPerSquareMm = figures.positiveCells / figures.tissueArea;
    }
    return figures;
}

std::vector<StainDab> measureDab(const Project& project, const CaseSlides& slides,
                                 const Annotation* region, const Progress& progress,
                                 const OnDabAreas& onAreas) {
    constexpr double shareOfAreas = 0.2;
    std::vector<StainWork> work = workOn(project, slides, region);
    for (std::size_t index = 0; index < work.size(); ++index)
        work[index].measureArea(progress.slice(0, shareOfAreas).step(index, work.size()));
    if (onAreas)
        onAreas(resultsOf(work));
    for (std::size_t index = 0; index < work.size(); ++index)
        work[index].countCells(progress.slice(shareOfAreas, 1).step(index, work.size()));
    return resultsOf(work);
}

std::vector<StainDab> knownDab(const Project& project, const CaseSlides& slides) {
    std::vector<StainDab> known;
    for (StainWork& stain : workOn(project, slides, nullptr))
        if (stain.recall())
            known.push_back(stain.result());
    return known;
}

ResultTable dabTable(const std::string& caseId, const Annotation* region,
                     std::span<const StainDab> stains, const DabThresholds& thresholds) {
    ResultTable table{.header = {"case", "region", "stain", "threshold", "tissue_mm2",
                                 "positive_mm2", "area_share", "cells", "positive_cells",
                                 "cell_share", "positive_cells_per_mm2", "warnings"}};
    for (const StainDab& stain : stains) {
        const double threshold = thresholds.of(stain.stain);
        const DabFigures figures = stain.at(threshold);
        table.rows.push_back({caseId, regionName(region), stain.stain, threshold,
                              figures.tissueArea, figures.positiveArea, figures.areaShare,
                              figures.cells, figures.positiveCells, figures.cellShare,
                              figures.positiveCellsPerSquareMm, joined(stain.warnings, " ")});
    }
    return table;
}

} // namespace stainscope
