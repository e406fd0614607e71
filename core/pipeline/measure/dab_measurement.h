#pragma once

#include "core/base/progress.h"
#include "core/cohort/annotations/annotation.h"
#include "core/io/table.h"
#include "core/pipeline/case_slides.h"
#include "core/pipeline/measure/dab_tally.h"
#include "core/pipeline/measure/dab_thresholds.h"

#include <functional>
#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace stainscope {

/// Areas are in mm², and shares from 0 to 1. What is not known is NaN.
struct DabFigures {
    static constexpr double unknown = std::numeric_limits<double>::quiet_NaN();

    double tissueArea = unknown;
    double positiveArea = unknown;
    double areaShare = unknown;
    double cells = unknown;
    double positiveCells = unknown;
    double cellShare = unknown;
    double positiveCellsPerSquareMm = unknown;
};

/// A region's tissue on one stain, for every threshold.
struct StainDab {
    std::size_t slide = 0;
    std::string stain;
    /// Empty if nothing could be measured.
    std::optional<DabTally<std::uint64_t>> pixels;
    double squareMmAPixel = 0;
    /// Empty also if the slide is too coarse to show cells.
    std::optional<DabTally<std::uint64_t>> cells;
    /// Why figures are missing or doubtful. They name no file.
    std::vector<std::string> warnings;

    [[nodiscard]] DabFigures at(double threshold) const;
};

using OnDabAreas = std::function<void(const std::vector<StainDab>&)>;

/// One for each stain that has DAB, in each slide's own pixels. `slides` are prepared. `region` has
/// an area and is carried to the other stains; null means all the tissue, which is cached.
/// `onAreas` gets the areas before the cells, which take far longer.
std::vector<StainDab> measureDab(const Project& project, const CaseSlides& slides,
                                 const Annotation* region, const Progress& progress = {},
                                 const OnDabAreas& onAreas = {});

/// Of all the tissue, for those stains on which it has been measured. Quick.
std::vector<StainDab> knownDab(const Project& project, const CaseSlides& slides);

/// A row for each stain, with the names of `stainscope-cli dab --json`.
ResultTable dabTable(const std::string& caseId, const Annotation* region,
                     std::span<const StainDab> stains, const DabThresholds& thresholds);

} // namespace stainscope
