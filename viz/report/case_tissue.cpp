#include "viz/annotations/annotation_overlay.h"
#include "viz/figures/patch_gallery.h"
#include "viz/graph/graph_figure.h"
#include "viz/report/report_draft.h"
#include "viz/view/scene_figure.h"
#include "viz/view/shapes.h"

#include <algorithm>
#include <format>
#include <ranges>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(CaseTissue)
};

/// The whole case across the width of `room`, in the grid that shows the tissue largest.
Scene sceneWithin(const CaseReport& content, QSizeF room) {
    Scene scene = wholeCaseScene(
        content.slides,
        content.analysis ? std::make_shared<CasePatches>(content.analysis->patches) : nullptr);
    std::vector<CasePoint> outline;
    for (const Pane& pane : scene.panes)
        outline.append_range(tissueOutline(scene, pane.slide));
    const CaseRect box = outline.empty() ? CaseRect() : boxAround(outline);
    const double shape = box.width > 0 ? std::clamp(box.height / box.width, 0.3, 3.0) : 0.5;

    const int count = static_cast<int>(scene.panes.size());
    const double narrowest = narrowestPane(scene);
    double largest = 0;
    for (int rows = 1; rows <= count; ++rows) {
        const int columns = (count + rows - 1) / rows;
        const double width = (room.width() + paneGap) / columns - paneGap;
        const double height = std::clamp(room.height() / rows - captionHeight - paneGap,
                                         std::min(120.0, width * shape), width * shape);
        // Another row has to be worth its room.
        if (width >= narrowest && height > 1.2 * largest) {
            largest = height;
            scene.columns = columns;
            scene.paneSize = {width, height};
        }
    }
    for (Pane& pane : scene.panes)
        pane.camera = cameraFitting(outline, scene.paneSize);
    return scene;
}

bool hasPixels(const CaseSlides& slides) {
    return std::ranges::any_of(slides.slides, [](const auto& one) { return one.slide != nullptr; });
}

void addStains(ReportDraft& draft, const CaseReport& content) {
    // The rest of the page if that is enough for a row of panes, and else half of the next.
    constexpr double forHeadings = 115;
    const double left = draft.roomLeft() - forHeadings;
    const double least = content.slides.slides.size() > 5 ? 450 : 190;
    Scene scene = sceneWithin(content, {draft.width(), left >= least ? left : 420});
    QString note = content.slides.slides.size() > 1
                       ? Text::tr("Each section is turned to match the first, and none is warped.")
                       : QString();
    const auto numbered =
        std::make_shared<std::vector<Annotation>>(listedAnnotations(content.findings));
    if (!numbered->empty()) {
        for (auto&& [index, annotation] : std::views::enumerate(*numbered))
            annotation.name = std::to_string(index + 1);
        scene.overlays = {annotationOverlay(content.slides, numbered, {.showsNames = true})};
        note += ' ' + Text::tr("Annotations carry their numbers, and are dashed on other stains.");
    }
    draft.heading(content.slides.slides.size() > 1 ? Text::tr("Aligned stains")
                                                   : Text::tr("Slide"));
    draft.picture("stains", laidOut(sceneFigure(scene), draft.width()), note);
}

} // namespace

void addTissue(ReportDraft& draft, const CaseReport& content) {
    if (hasPixels(content.slides))
        addStains(draft, content);
    if (!content.analysis)
        return;
    const Explanation& explanation = content.analysis->explanation;
    const auto heatmapOf = [&](HeatmapChoice::Kind kind) {
        return makeHeatmap(explanation, content.analysis->patches, {kind});
    };
    const auto attention = heatmapOf(HeatmapChoice::Kind::Cumulative);
    const auto contribution = heatmapOf(HeatmapChoice::Kind::Contribution);
    if (!attention && !contribution)
        return;

    Scene scene = sceneWithin(content, {draft.width(), 420});
    const auto addMap = [&](const std::string& name, const auto& heatmap, const QString& title,
                            const QString& note) {
        scene.heatmap = heatmap;
        if (!heatmap)
            return;
        draft.heading(title);
        draft.picture(name, laidOut(sceneFigure(scene), draft.width()), note);
    };
    addMap("heatmap-attention", attention, Text::tr("Where the model looked"),
           Text::tr("Attention shows what the model weighed, and not for which class."));
    addMap("heatmap-contribution", contribution, Text::tr("What swayed it"),
           Text::tr("Red tissue argues for %1, and blue tissue against it.")
               .arg(text(explanation.classes[explanation.contributionClass])));
    if (!hasPixels(content.slides))
        return;

    const Heatmap& ranked = attention ? *attention : *contribution;
    draft.heading(explanation.ofNuclei ? Text::tr("Top nuclei") : Text::tr("Top patches"));
    draft.picture("gallery", patchGallery(content.slides, content.analysis->patches, ranked),
                  ranked.title + ". " +
                      (ranked.isFlat ? Text::tr("The map is flat, so this order means little.")
                                     : Text::tr("Under each are its stain and its value.")));
}

void addGraph(ReportDraft& draft, const CaseReport& content) {
    if (graphLayerCount(content.analysis->explanation) == 0)
        return;
    constexpr double captionMargins = 20;
    const int across = content.slides.slides.size() == 1 ? 2 : 1;
    const double width = (draft.width() + 10) / across - 10 - captionMargins;
    const auto [layers, key, note] =
        graphParts(sceneWithin(content, {width, 200}), *content.analysis);

    draft.heading(Text::tr("The graph by layer"));
    draft.lead(note);
    for (const auto [index, row] : layers | std::views::chunk(across) | std::views::enumerate) {
        std::vector<Figure> parts{figureGrid(std::ranges::to<std::vector>(row), across)};
        if (index == 0)
            parts.insert(parts.begin(), key);
        draft.picture(std::format("graph-{}", index + 1), figureGrid(std::move(parts), 1));
    }
}

} // namespace stainscope
