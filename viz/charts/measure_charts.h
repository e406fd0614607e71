#pragma once

#include "core/pipeline/analysis.h"
#include "core/pipeline/measures.h"
#include "viz/charts/axis_scale.h"
#include "viz/charts/chart.h"
#include "viz/figures/figure.h"

#include <QString>

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace stainscope {

/// How a measure is presented, for a case and for a cohort alike.
struct MeasureText {
    QString title;
    QString axis;
    /// One sentence on how to read it.
    QString note;
    /// The value that means no preference.
    std::optional<double> reference;
};

MeasureText describe(Measure measure);
QString subjectLabel(Measure measure, const Subject& subject);
QString layerLabel(LayerChoice layer);
/// For every figure that a model trained on the phantom had a part in.
QString syntheticNote();

/// What a reader of any figure of this case must know. It may be empty, and names no one.
QString analysisNote(const Analysis& analysis);

/// The colour scale for stain interactions that span `range`. It is never so narrow that values
/// which hardly differ look far apart.
ChartAxis interactionScale(ValueRange range);

/// A symmetric matrix of stains.
MatrixChart stainMatrix(const std::vector<std::string>& stains,
                        const std::function<double(const Subject& pair)>& value);

/// One case's bars, its matrix of stain interactions, or its curves of concentration.
Chart caseChart(const CaseMeasures& measures, Measure measure, LayerChoice layer);
/// Those of `shown` that the case has, two to a row.
Figure caseChartFigure(const Analysis& analysis, std::span<const Measure> shown, LayerChoice layer);

} // namespace stainscope
