#include "viz/nuclei/study_figures.h"

#include "viz/charts/measure_charts.h"
#include "viz/charts/paint_chart.h"
#include "viz/view/legend.h"
#include "viz/view/scene_painter.h"

#include <QCoreApplication>

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(NeighbourhoodStudy)
};

using Row = NeighbourhoodStudy::Row;
using EstimateOf = std::function<std::optional<Estimate>(const Row&)>;

LineChart bySize(const NeighbourhoodStudy& study, const QString& title, ChartAxis axis,
                 const EstimateOf& estimateOf) {
    LineChart::Line line{.colour = classColour(0), .style = LineChart::Style::Dotted};
    for (const Row& row : study.rows) {
        if (const auto estimate = estimateOf(row)) {
            line.points << QPointF(neighbourhoodSize(row.run.contender.settings), estimate->mean);
            line.intervals.emplace_back(estimate->low, estimate->high);
        }
    }
    const std::string symbol = sizeSymbol(study.rows.front().run.contender.settings);
    return {.title = title,
            .x = {.title = Text::tr("Neighbours (%1)").arg(QString::fromStdString(symbol)),
                  .whole = true},
            .y = std::move(axis),
            .lines = {std::move(line)}};
}

LineChart aucBySize(const NeighbourhoodStudy& study, const QString& title,
                    const EstimateOf& estimateOf) {
    // Never so narrow that values which hardly differ look far apart.
    double lowest = 0.9;
    for (const Row& row : study.rows)
        if (const auto estimate = estimateOf(row))
            lowest = std::fmin(lowest, std::fmin(estimate->mean, estimate->low));
    return bySize(study, title, {Text::tr("AUC"), std::floor(10 * lowest) / 10, 1}, estimateOf);
}

LineChart rocCurves(const NeighbourhoodStudy& study) {
    LineChart chart{.title =
                        Text::tr("Nucleus ROC: %1").arg(QString::fromStdString(study.nucleusClass)),
                    .x = {Text::tr("False positive rate"), 0, 1},
                    .y = {Text::tr("True positive rate"), 0, 1},
                    .diagonal = true};
    const auto last = static_cast<double>(std::max<std::size_t>(study.rows.size() - 1, 1));
    for (const auto& [index, row] : std::views::enumerate(study.rows)) {
        if (!row.nuclei)
            continue;
        // The ends of the scale would vanish on a dark ground, and on paper.
        LineChart::Line line{
            .name = Text::tr("%1 (%2)").arg(QString::fromStdString(row.run.contender.title),
                                            formatValue(row.nuclei->auc.mean, 3)),
            .colour = sequentialColour(0.15 + 0.72 * static_cast<double>(index) / last)};
        for (const auto [x, y] : row.nuclei->curve)
            line.points << QPointF(x, y);
        chart.lines.push_back(std::move(line));
    }
    return chart;
}

/// Without a legend of its own.
Figure mapPanel(Scene scene, const QString& title, const QString& details,
                const Progress& progress) {
    const QString warning = scene.heatmap && scene.heatmap->isFlat ? Text::tr("nearly flat") : "";
    const QSizeF size = scene.gridSize();
    const auto paint = [=, scene = std::move(scene)](QPainter& painter) {
        paintPanes(painter, scene,
                   {.tiles = waitingTileSupply(scene.slides, progress),
                    .notes = [&](const Pane&) { return PaneNotes{warning, details, {}}; }});
    };
    return captioned({.size = size, .paint = paint, .paintsOnAnyThread = true}, title, {});
}

} // namespace

std::vector<Chart> studyCharts(const NeighbourhoodStudy& study) {
    if (std::ranges::all_of(study.rows, [](const Row& row) { return !row.run.evaluation; }))
        return {};
    const auto tested = [](Metric metric) {
        return [metric](const Row& row) {
            return row.run.evaluation.transform([&](const Evaluation& evaluation) {
                return metric == Metric::Accuracy ? errorOf(evaluation.test[metric])
                                                  : evaluation.test[metric];
            });
        };
    };
    LineChart error = bySize(study, Text::tr("Image error, with 95% intervals"),
                             {.title = Text::tr("Test error"), .min = 0}, tested(Metric::Accuracy));
    if (!study.hasNucleusRoc())
        return {std::move(error),
                aucBySize(study, Text::tr("Image AUC, with 95% intervals"), tested(Metric::Auc))};
    const auto ofNuclei = [](const Row& row) {
        return row.nuclei.transform([](const NucleusRoc& roc) { return roc.auc; });
    };
    return {std::move(error),
            aucBySize(study, Text::tr("Nucleus AUC, with 95% intervals"), ofNuclei),
            rocCurves(study)};
}

Figure studyFigure(const NeighbourhoodStudy& study) {
    const std::vector<nn::Choice> known = nn::architectures();
    const auto architecture = std::ranges::find(
        known, study.rows.at(0).run.contender.settings.architecture, &nn::Choice::name);
    return captioned(chartGrid(studyCharts(study), 3),
                     Text::tr("%1 by the size of its neighbourhoods")
                         .arg(QString::fromStdString(architecture->title)),
                     QString::fromStdString(describeStudy(study)));
}

Figure studyMapsFigure(const StudyMaps& maps, bool isDimmed, const Progress& progress) {
    isDimmed = isDimmed && maps.ofNuclei;
    const HeatmapChoice choice{isDimmed ? HeatmapChoice::Kind::Dimmed
                                        : HeatmapChoice::Kind::Cumulative};
    const bool isOneSlide = maps.slides.slides.size() == 1;
    Heatmap scale{
        .title = Text::tr("Attention, scaled in each map"), .highest = 1, .isDimming = isDimmed};

    std::vector<Figure> panels;
    const auto add = [&](const StudyMaps::Map& map, bool isTruth) {
        const auto heatmap = makeHeatmap(
            {.attention = map.values, .ofNuclei = isTruth || maps.ofNuclei}, map.patches, choice);
        if (!heatmap)
            return;
        Scene scene =
            wholeCaseScene(maps.slides, std::make_shared<CasePatches>(map.patches), heatmap);
        if (isOneSlide) {
            scene.paneSize /= 2;
            scene.panes.front().camera.micronsPerPoint *= 2;
        }
        scale.hasDropped = scale.hasDropped || heatmap->hasDropped;
        const QString title = QString::fromStdString(map.title);
        panels.push_back(mapPanel(std::move(scene),
                                  isTruth ? Text::tr("Labelled %1").arg(title) : title,
                                  isTruth ? Text::tr("1 for the class, 0 for others")
                                          : Text::tr("from %L1 to %L2")
                                                .arg(heatmap->lowest, 0, 'g', 3)
                                                .arg(heatmap->highest, 0, 'g', 3),
                                  progress));
    };
    if (maps.truth)
        add(*maps.truth, true);
    for (const StudyMaps::Map& map : maps.attention)
        add(map, false);

    const int columns = !isOneSlide ? 1 : panels.size() == 4 ? 2 : 3;
    const QRectF area(0, 0, 560, legendHeight);
    const Figure legend{.size = area.size(),
                        .paint = [=](QPainter& painter) { paintLegend(painter, area, scale, {}); },
                        .paintsOnAnyThread = true};
    const QString note = Text::tr("Each map is from networks that never saw this case.");
    return captioned(figureGrid({figureGrid(std::move(panels), columns), legend}, 1), {},
                     maps.synthetic ? note + ' ' + syntheticNote() : note);
}

} // namespace stainscope
