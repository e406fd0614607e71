#include "core/pipeline/measure/dab_measurement.h"

#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/measure/dab_pixels.h"
#include "core/pipeline/measure/each_nucleus.h"

#include <format>

namespace stainscope {
namespace {

using CellTally = DabTally<std::uint64_t>;

/// Raise it when the same nuclei give another tally.
constexpr int cellTallyVersion = 1;

CellTally cellsIn(const Project& project, const CaseSlide& slide, const ScanlineRegion* region,
                  const Progress& progress) {
    CellTally tally;
    forEachNucleus(project, slide, region ? region->bounds() : slide.tissue->area, progress,
                   [&](const Nucleus& nucleus) {
                       if (!region || region->contains(nucleus.centre))
                           ++tally.byLevel[dabLevelOf(nucleus.dabOfCell())];
                   });
    return tally;
}

CellTally cellsOfTissue(const Project& project, const CaseSlide& slide, bool hasDamage,
                        const Progress& progress) {
    const CacheEntry entry(project, "dab-cells",
                           digest(record::pack(cellTallyVersion, tissueNucleiKey(project, slide))));
    if (const auto known = entry.load<CellTally>())
        return *known;
    const CellTally tally = cellsIn(project, slide, nullptr, progress);
    if (!hasDamage)
        entry.store(tally);
    return tally;
}

void measureSlide(const Project& project, const CaseSlide& slide, const ScanlineRegion* region,
                  const Progress& progress, StainDab& result) {
    progress.report(0, std::format("Measuring DAB on {}", result.stain));
    const Progress onPixels = progress.slice(0, 0.2);
    const DabArea area = region ? dabAreaIn(project, slide, *region, onPixels)
                                : dabAreaOfTissue(project, slide, onPixels);
    result.pixels = area.pixels;
    result.squareMmAPixel = area.squareMmAPixel;
    if (area.hasDamage)
        result.warnings.emplace_back("Parts of its slide are damaged, and are left out.");
    if (area.pixels.total() == 0)
        result.warnings.emplace_back("It has no tissue there.");

    const Progress onCells = progress.slice(0.2, 1);
    if (*slide.mpp > coarsestCellMpp)
        result.warnings.push_back(
            std::format("At {:.3g} µm/px its slide is too coarse to count cells.", *slide.mpp));
    else
        result.cells = region ? cellsIn(project, slide, region, onCells)
                              : cellsOfTissue(project, slide, area.hasDamage, onCells);
}

void measureRegion(const Project& project, const CaseSlides& slides, const Annotation& region,
                   const Progress& progress, StainDab& result) {
    const CaseSlide& slide = slides.slides[result.slide];
    const std::optional<Roi> carried = roiOn(slides, region, result.slide);
    if (!carried) {
        result.warnings.emplace_back("It is not aligned to the slide that has the region.");
        return;
    }
    if (const std::size_t own = *slideOf(slides, region);
        own != result.slide &&
        !(slide.alignment.doubt().empty() && slides.slides[own].alignment.doubt().empty()))
        result.warnings.emplace_back(
            "The alignment is doubtful, so the region may cover other tissue there.");
    const ScanlineRegion rows({&*carried, 1}, slide.tissue->area, dabRowHeight(slide));
    measureSlide(project, slide, &rows, progress, result);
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
                                 const Annotation* region, const Progress& progress) {
    std::vector<StainDab> stains;
    for (std::size_t slide = 0; slide < slides.slides.size(); ++slide)
        if (const std::string& stain = slides.slides[slide].entry.stain; hasDab(stain))
            stains.push_back({.slide = slide, .stain = stain});

    for (std::size_t index = 0; index < stains.size(); ++index) {
        StainDab& result = stains[index];
        const CaseSlide& slide = slides.slides[result.slide];
        const Progress part = progress.step(index, stains.size());
        if (const std::string reason = whyUnmeasurable(slide); !reason.empty())
            result.warnings.push_back(reason);
        else if (region)
            measureRegion(project, slides, *region, part, result);
        else
            measureSlide(project, slide, nullptr, part, result);
    }
    return stains;
}

ResultTable dabTable(std::span<const StainDab> stains, const DabThresholds& thresholds) {
    ResultTable table{.header = {"stain", "threshold", "tissue_mm2", "positive_mm2", "area_share",
                                 "cells", "positive_cells", "cell_share", "positive_cells_per_mm2",
                                 "warnings"}};
    for (const StainDab& stain : stains) {
        const double threshold = thresholds.of(stain.stain);
        const DabFigures figures = stain.at(threshold);
        table.rows.push_back({stain.stain, threshold, figures.tissueArea, figures.positiveArea,
                              figures.areaShare, figures.cells, figures.positiveCells,
                              figures.cellShare, figures.positiveCellsPerSquareMm,
                              joined(stain.warnings, " ")});
    }
    return table;
}

} // namespace stainscope
