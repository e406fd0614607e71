#pragma once

#include "core/pipeline/cohort_summary.h"
#include "viz/figures/save_figure.h"

#include <filesystem>
#include <string>
#include <vector>

namespace stainscope {

struct ExplanationFormat {
    std::filesystem::path folder;
    /// Of the figures, without the dot.
    std::string extension = "png";
    int dpi = printDpi;
    /// For the charts. Heatmaps, graphs and tables always cover every layer.
    LayerChoice layer;
};

// These write every figure and table that the model can fill, and return their paths. The files'
// names are fixed, so they hold nothing of the user's. They run on the application's thread.

std::vector<std::filesystem::path>
writeCaseExplanation(const Analysis& analysis, const CaseSlides& slides, const std::string& label,
                     const ExplanationFormat& format, const Progress& progress = {});

std::vector<std::filesystem::path> writeCohortExplanation(const CohortSummary& cohort,
                                                          const ExplanationFormat& format,
                                                          const Progress& progress = {});

} // namespace stainscope
