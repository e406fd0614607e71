#include "ui/viewer/pane_notes.h"

#include "core/io/files.h"
#include "ui/viewer/case_viewer.h"
#include "ui/viewer/navigator.h"

#include <QLocale>
#include <QStringList>

namespace stainscope {
namespace {

QString joined(QStringList parts, const QString& separator) {
    parts.removeAll(QString());
    return parts.join(separator);
}

QString alignmentText(const Scene& scene, std::size_t index) {
    const CaseSlide& slide = scene.slides.slides[index];
    if (scene.slides.slides.size() == 1 || !slide.alignment.doubt().empty())
        return {};
    const std::size_t reference = referenceOf(scene.slides.slides);
    if (index == reference)
        return CaseViewer::tr("reference");
    if (!slide.aligned)
        return CaseViewer::tr("not aligned yet");
    if (!scene.slides.slides[reference].mpp)
        return CaseViewer::tr("aligned");
    return CaseViewer::tr("aligned ±%1 µm")
        .arg(QLocale().toString(slide.alignment.errorMicrons(), 'f', 0));
}

QString scaleText(const CaseSlide& slide) {
    QString source = QString::fromStdString(slide.mppSource);
    if (!slide.mpp)
        return source;
    const QString mpp = CaseViewer::tr("%1 µm/px").arg(QLocale().toString(*slide.mpp, 'g', 3));
    return source.isEmpty() ? mpp : QString("%1 (%2)").arg(mpp, source);
}

QString objectiveText(const CaseSlide& slide, const Camera& camera) {
    const double power = micronsPerPointAt1x / camera.micronsPerPoint;
    if (!slide.mpp)
        return {};
    return CaseViewer::tr("%1×").arg(QLocale().toString(power, 'g', power < 99 ? 2 : 4));
}

} // namespace

PaneNotes paneNotes(const Scene& scene, const Pane& pane, std::size_t damagedTiles) {
    const CaseSlide& slide = scene.slides.slides[pane.slide];
    if (!slide.problem.empty())
        return {.warning = CaseViewer::tr("did not open"),
                .absence = QString::fromStdString(slide.problem)};
    if (!slide.slide)
        return {.details = CaseViewer::tr("features only"),
                .absence = scene.gridOf(pane.slide)
                               ? QString()
                               : CaseViewer::tr("This stain has features but no image. Its patches "
                                                "appear here once the case is analysed.")};
    const QString damage = damagedTiles == 1 ? CaseViewer::tr("1 damaged tile")
                                             : CaseViewer::tr("%1 damaged tiles").arg(damagedTiles);
    return {.warning = joined(
                {slide.alignment.doubt().empty() ? QString() : CaseViewer::tr("alignment doubtful"),
                 damagedTiles > 0 ? damage : QString(),
                 slide.mpp ? QString() : CaseViewer::tr("µm/px unknown")},
                " · "),
            .details = joined({objectiveText(slide, pane.camera), alignmentText(scene, pane.slide),
                               scaleText(slide)},
                              " · ")};
}

QString paneDescription(const Scene& scene, const Pane& pane, std::size_t damagedTiles) {
    const CaseSlide& slide = scene.slides.slides[pane.slide];
    const PaneNotes notes = paneNotes(scene, pane, damagedTiles);
    const bool isSynthetic = slide.slide && slide.slide->info().synthetic;
    return joined({QString::fromStdString(slide.entry.stain),
                   toQString(slide.entry.path.filename()),
                   isSynthetic ? CaseViewer::tr("Synthetic tissue") : QString(), notes.warning,
                   QString::fromStdString(slide.alignment.doubt()), notes.details, notes.absence},
                  "\n");
}

} // namespace stainscope
