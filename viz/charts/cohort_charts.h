#pragma once

#include "core/pipeline/cohort_summary.h"
#include "viz/charts/chart.h"
#include "viz/figures/figure.h"

#include <array>
#include <vector>

namespace stainscope {

enum class CohortPage { Stains, InteractionBoxes, InteractionMatrices, Layers, Nuclei };

constexpr std::array allCohortPages{CohortPage::Stains, CohortPage::InteractionBoxes,
                                    CohortPage::InteractionMatrices, CohortPage::Layers,
                                    CohortPage::Nuclei};

QString pageTitle(CohortPage page);
/// Those of the page that the cohort's model has.
std::vector<Measure> measuresOn(const CohortSummary& cohort, CohortPage page);

std::vector<Chart> cohortCharts(const CohortSummary& cohort, CohortPage page, LayerChoice layer);

/// Which cases are shown and how many are not. It names none.
QString describeCases(const CohortSummary& cohort);
/// How to read the page.
QString describePage(const CohortSummary& cohort, CohortPage page);
/// Such as "0.012" or "<0.001".
QString formatP(double p);

/// The page's charts, with all that a reader needs to know of them.
Figure cohortFigure(const CohortSummary& cohort, CohortPage page, LayerChoice layer);

} // namespace stainscope
