#include "viz/figures/explanation_files.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/pipeline/explanation_tables.h"
#include "core/pipeline/patch_facts.h"
#include "viz/charts/cohort_charts.h"
#include "viz/charts/measure_charts.h"
#include "viz/figures/patch_gallery.h"
#include "viz/graph/graph_figure.h"
#include "viz/nuclei/neighbour_overlay.h"
#include "viz/view/scene_figure.h"

#include <QCoreApplication>

#include <algorithm>
#include <array>
#include <format>
#include <functional>
#include <memory>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(ExplanationFiles)
};

/// Made only when its turn comes, so that one figure's pictures are in memory at a time.
struct NamedFigure {
    std::string name;
    std::function<Figure()> make;
};

void checkLayer(LayerChoice layer, std::size_t layerCount) {
    if (layer && *layer >= layerCount)
        throw Error("There is no layer {}: the model explains {}.", *layer + 1, layerCount);
}

std::string nameOf(HeatmapChoice choice) {
    if (choice.kind == HeatmapChoice::Kind::Layer)
        return std::format("layer-{}", choice.layer + 1);
    if (choice.kind == HeatmapChoice::Kind::Dimmed)
        return "dimmed";
    return choice.kind == HeatmapChoice::Kind::Cumulative ? "cumulative" : "contribution";
}

std::vector<NamedFigure> tissueFigures(const Analysis& analysis, const CaseSlides& slides) {
    const auto patches = std::make_shared<const CasePatches>(analysis.patches);
    const QString note = analysisNote(analysis);
    const bool hasPixels = std::ranges::any_of(
        slides.slides, [](const CaseSlide& slide) { return slide.slide != nullptr; });

    std::vector<NamedFigure> figures;
    for (const HeatmapChoice choice : heatmapChoices(analysis.explanation)) {
        const auto heatmap = makeHeatmap(analysis.explanation, *patches, choice);
        figures.push_back({"heatmap-" + nameOf(choice), [=] {
                               return captioned(
                                   sceneFigure(wholeCaseScene(slides, patches, heatmap)), {}, note);
                           }});
        if (!hasPixels || heatmap->isDimming)
            continue;
        const QString flat =
            heatmap->isFlat ? Text::tr("The map is flat, so this order means little.") + ' ' : "";
        figures.push_back({"gallery-" + nameOf(choice), [=] {
                               return captioned(patchGallery(slides, *patches, *heatmap),
                                                heatmap->title, flat + note);
                           }});
    }
    if (graphLayerCount(analysis.explanation) > 0)
        figures.push_back(
            {"graph", [&, note] { return captioned(graphFigure(slides, analysis), {}, note); }});
    if (hasNeighbourGraph(analysis.explanation))
        figures.push_back({"graph", [&, note] {
                               return captioned(neighbourFigure(slides, analysis), {}, note);
                           }});
    return figures;
}

std::vector<std::filesystem::path> writeAll(const std::string& prefix,
                                            const ExplanationTables& tables,
                                            const std::vector<NamedFigure>& figures,
                                            const ExplanationFormat& format,
                                            const Progress& progress) {
    std::vector<std::filesystem::path> paths;
    for (const auto& [name, table] : tables) {
        paths.push_back(format.folder / std::format("{}-{}.csv", prefix, name));
        writeFile(paths.back(), toCsv(table));
    }
    for (std::size_t i = 0; i < figures.size(); ++i) {
        progress.step(i, figures.size()).report(0, "Drawing figures");
        paths.push_back(format.folder /
                        std::format("{}-{}.{}", prefix, figures[i].name, format.extension));
        saveFigure(paths.back(), figures[i].make(), format.dpi);
    }
    return paths;
}

} // namespace

std::vector<std::filesystem::path>
writeCaseExplanation(const Analysis& analysis, const CaseSlides& slides, const std::string& label,
                     const ExplanationFormat& format, const Progress& progress) {
    checkLayer(format.layer, analysis.explanation.layers.size());
    std::vector<NamedFigure> figures = tissueFigures(analysis, slides);

    using enum Measure;
    const CaseMeasures measures = CaseMeasures::of(analysis.explanation);
    const auto addCharts = [&](const std::string& name, const std::vector<Measure>& shown) {
        if (std::ranges::any_of(shown, [&](Measure measure) { return measures.has(measure); }))
            figures.push_back(
                {name, [&, shown] { return caseChartFigure(analysis, shown, format.layer); }});
    };
    addCharts("stains", {StainAttention, StainAttentionPerShare, StainEntropy, StainEvenness});
    addCharts("interactions", {StainInteraction});
    addCharts("layers", {LayerImportance, EdgeTypeImportance});
    addCharts("nucleus-attention", {NucleusFocus, NucleusCount});
    return writeAll("case", caseTables(analysis, slides, label), figures, format, progress);
}

std::vector<std::filesystem::path> writeCohortExplanation(const CohortSummary& cohort,
                                                          const ExplanationFormat& format,
                                                          const Progress& progress) {
    checkLayer(format.layer, cohort.layerCount);
    constexpr std::array names{"stains", "interactions", "interaction-matrices", "layers",
                               "nucleus-attention"};
    std::vector<NamedFigure> figures;
    for (const CohortPage page : allCohortPages)
        if (!cohortCharts(cohort, page, format.layer).empty())
            figures.push_back({names.at(std::to_underlying(page)),
                               [&, page] { return cohortFigure(cohort, page, format.layer); }});
    return writeAll("cohort", cohortTables(cohort), figures, format, progress);
}

} // namespace stainscope
