#include "viz/view/scene_painter.h"

#include "viz/measure/stain_view.h"
#include "viz/view/legend.h"
#include "viz/view/pane_marks.h"
#include "viz/view/text_line.h"

#include <QPainter>
#include <QPainterStateGuard>

namespace stainscope {
namespace {

void paintCaption(QPainter& painter, const Scene& scene, std::size_t index, const PaneNotes& notes,
                  const SceneLook& look) {
    const Pane& pane = scene.panes[index];
    const QRectF area = scene.captionOf(index);
    painter.fillRect(area, look.colours.caption);
    TextLine line(painter, area.adjusted(6, 0, -6 - look.captionInset, 0));
    const auto writeStain = [&](std::size_t slide) {
        const std::string& stain = scene.slides.slides[slide].entry.stain;
        line.swatch(stainColour(stain));
        line.write(QString::fromStdString(stain), look.colours.text, true);
        if (const StainView* stains = shownStainView(scene))
            line.write(stains->caption(slide), look.colours.text);
    };
    const bool isCovered = pane.second && pane.second->opacity >= 1 && pane.second->from <= 0;
    if (!isCovered)
        writeStain(pane.slide);
    if (pane.second) {
        if (!isCovered)
            line.write(pane.second->opacity < 1 ? "+" : "|", look.colours.faintText);
        writeStain(pane.second->slide);
        line.write(QObject::tr("(warped)"), look.colours.faintText);
    }
    line.skip(4);
    line.write(notes.warning, look.colours.warning, true);
    line.write(notes.details, look.colours.faintText);
}

void paintOverTissue(QPainter& painter, const Scene& scene, const PaneGeometry& pane) {
    for (const auto& overlay : scene.overlays) {
        const QPainterStateGuard guard(&painter);
        overlay->paintPane(painter, pane);
    }
    const CaseSlide& slide = scene.slides.slides[pane.slide];
    if (scene.showsTissueMask)
        paintDrawnRegions(painter, slide, pane);
    paintSelection(painter, scene, pane);
}

} // namespace

void paintPanes(QPainter& painter, const Scene& scene, const SceneLook& look) {
    const QPainterStateGuard outer(&painter);
    painter.setRenderHint(QPainter::Antialiasing);
    const std::vector<PaneGeometry> geometries = scene.geometries();
    std::vector<PaneGeometry> withTissue;
    for (std::size_t index = 0; index < geometries.size(); ++index) {
        const Pane& pane = scene.panes[index];
        const QRectF frame = geometries[index].frame;
        paintTissue(painter, scene, pane, frame, look.tiles, look.colours);
        const PaneNotes notes = look.notes(pane);

        const QPainterStateGuard guard(&painter);
        paintCaption(painter, scene, index, notes, look);
        painter.setClipRect(frame, Qt::IntersectClip);
        if (notes.absence.isEmpty()) {
            paintOverTissue(painter, scene, geometries[index]);
            withTissue.push_back(geometries[index]);
            continue;
        }
        QTextOption centred(Qt::AlignCenter);
        centred.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
        painter.setFont(captionFont(painter.font()));
        painter.setPen(look.colours.text);
        painter.drawText(frame.adjusted(16, 8, -16, -8), notes.absence, centred);
    }
    painter.setClipRect(QRectF({}, scene.gridSize()), Qt::IntersectClip);
    for (const auto& overlay : scene.overlays) {
        const QPainterStateGuard guard(&painter);
        overlay->paintAcross(painter, geometries);
    }
    for (const PaneGeometry& pane : withTissue)
        paintScaleBar(painter, scene.slides.slides[pane.slide], pane);
}

void paintSceneLegend(QPainter& painter, const QRectF& area, const Scene& scene,
                      const ViewColours& colours) {
    if (scene.showsTissueMask)
        paintTissueMaskLegend(painter, area, colours);
    else if (scene.stainView)
        scene.stainView->paintLegend(painter, area, colours);
    else if (scene.heatmap)
        paintLegend(painter, area, *scene.heatmap, scene.heatmapStyle, colours);
}

} // namespace stainscope
