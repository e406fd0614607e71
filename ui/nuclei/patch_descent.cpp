#include "ui/nuclei/patch_descent.h"

#include "core/pipeline/patch_facts.h"
#include "ui/nuclei/nucleus_inspector.h"
#include "ui/review/heatmap_bar.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/text.h"
#include "viz/nuclei/detection_overlay.h"
#include "viz/nuclei/neighbour_overlay.h"

#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {
namespace {

constexpr auto dotsLayer = "nuclei of a patch";
constexpr auto marksLayer = "neighbours in a patch";

} // namespace

PatchDescent::PatchDescent(Document& document, CaseViewer& viewer, HeatmapBar& bar, QWidget* parent)
    : QWidget(parent), document_(document), viewer_(viewer), bar_(bar),
      status_(paragraph({}, TextRole::Faint)), warnings_(paragraph({}, TextRole::Warning)),
      inspector_(new NucleusInspector(document)) {
    button_->setObjectName("goDownOrUp");
    status_->setObjectName("descentStatus");
    models_->setAccessibleName(tr("Model of nuclei"));
    models_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    auto* top = new QHBoxLayout;
    top->addWidget(button_, 1);
    top->addWidget(models_, 1);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addLayout(top);
    for (QWidget* part : std::initializer_list<QWidget*>{status_, warnings_, inspector_})
        layout->addWidget(part);

    connect(button_, &QPushButton::clicked, this, &PatchDescent::goDownOrUp);
    connect(models_, &QComboBox::textActivated, this, [this](const QString& name) {
        preferredModel_ = name.toStdString();
        load();
    });
    connect(inspector_, &NucleusInspector::chosen, this, &PatchDescent::select);
    connect(&viewer, &CaseViewer::clicked, this, &PatchDescent::pick);
    // Queued, so that it has the last word on where the panes look.
    connect(&document, &Document::nodeRevealed, this, &PatchDescent::look, Qt::QueuedConnection);
    connect(&document, &Document::selectedNodeChanged, this, &PatchDescent::followSelection);
    connect(&bar, &HeatmapBar::heatmapChanged, this, &PatchDescent::leave);
    clear();
    followSelection();
}

bool PatchDescent::canGoDown() const {
    const auto node = document_.selectedNode();
    if (!node || document_.analysis()->explanation.ofNuclei)
        return false;
    const std::size_t slide = document_.analysis()->patches.placeOf(*node).slide;
    return document_.slides().slides.at(slide).slide != nullptr;
}

void PatchDescent::goDownOrUp() {
    if (const std::optional<View> view = above_) {
        leave();
        viewer_.setCamera(view->slide, view->camera);
    } else if (const Scene scene = viewer_.scene(); canGoDown() && !scene.panes.empty()) {
        above_ = {scene.panes.front().slide, scene.panes.front().camera};
        followSelection();
    }
}

void PatchDescent::followSelection() {
    setVisible(canGoDown());
    if (!canGoDown())
        leave();
    if (!isDown())
        return;
    look();
    load();
}

std::pair<std::size_t, SlideRect> PatchDescent::selectedPatch() const {
    const CasePatches& patches = document_.analysis()->patches;
    const auto [slide, patch] = patches.placeOf(document_.selectedNode().value());
    return {slide, patches.grids[slide].patch(patch)};
}

void PatchDescent::look() {
    if (!isDown())
        return;
    const auto [slide, patch] = selectedPatch();
    viewer_.centreOn(slide, patch);
    const Scene scene = viewer_.scene();
    const auto pane = std::ranges::find(scene.panes, slide, &Pane::slide);
    if (pane == scene.panes.end())
        return;
    // With room for it to lie turned.
    constexpr double margin = 1.4;
    const Alignment& alignment = scene.slides.slides[slide].alignment;
    Camera camera = pane->camera;
    camera.centre = alignment.toCase(patch.centre());
    camera.micronsPerPoint = margin * patch.width * alignment.rigidNear(camera.centre).scale() /
                             std::min(scene.paneSize.width(), scene.paneSize.height());
    viewer_.setCamera(slide, camera);
}

void PatchDescent::load() {
    clear();
    viewer_.setHeatmap(nullptr);
    showText(status_, tr("Finding the nuclei…"));
    const auto patch = selectedPatch();
    job_ = document_.jobs().start(
        Lane::Quick, {}, this,
        [project = document_.sharedProject(), slides = document_.slides(), patch,
         model = preferredModel_, runtime = document_.runtime()](const Progress& progress) {
            return nucleiOfPatch(*project, slides, patch.first, patch.second, model, runtime,
                                 progress);
        },
        [this, slide = patch.first](const PatchNuclei& found) { showNuclei(slide, found); },
        [this](const QString& message) {
            showText(status_, {});
            showText(warnings_, message);
        });
}

void PatchDescent::showNuclei(std::size_t slide, const PatchNuclei& found) {
    analysis_ = found.analysis;
    const QString count = tr("Nuclei in this patch: %L1.").arg(found.nuclei.centres.size());
    if (!analysis_) {
        const auto dots = std::make_shared<DetectionOverlay>();
        SlideNuclei nuclei = found.nuclei;
        nuclei.regions.clear();
        dots->add(slide, nuclei, document_.slides().slides.at(slide).mpp.value_or(1));
        viewer_.setOverlay(dotsLayer, dots);
        showText(status_, found.models.empty()
                              ? count + ' ' + tr("A K-MIL model in the project would weigh them.")
                              : count);
        showText(warnings_, QString::fromStdString(found.refusal));
        return;
    }

    const QString model = QString::fromStdString(analysis_->modelName);
    models_->clear();
    models_->addItems(toQStrings(found.models));
    models_->setCurrentText(model);
    models_->setVisible(models_->count() > 1);
    showText(status_,
             count + ' ' +
                 tr("The model “%1” weighs them against each other. Click one to inspect it.")
                     .arg(model));
    showText(warnings_, toQStrings(analysis_->warnings).join('\n'));
    viewer_.setHeatmap(makeHeatmap(analysis_->explanation, analysis_->patches));
    const auto highest = extremeNodes(analysis_->explanation.attention, End::Highest, 1);
    select(highest.empty() ? 0 : highest.front());
}

void PatchDescent::clear() {
    job_.cancel();
    analysis_ = nullptr;
    select(std::nullopt);
    viewer_.setOverlay(dotsLayer, nullptr);
    models_->hide();
    showText(status_, {});
    showText(warnings_, {});
    button_->setText(isDown() ? tr("Back up to the patches") : tr("Go down to its nuclei"));
}

void PatchDescent::leave() {
    if (!std::exchange(above_, std::nullopt))
        return;
    clear();
    viewer_.setHeatmap(bar_.heatmap());
}

void PatchDescent::pick(std::size_t slide, SlidePoint point) {
    if (!analysis_ || slide >= analysis_->patches.grids.size())
        return;
    if (const auto nucleus = analysis_->patches.grids[slide].patchAt(point))
        select(analysis_->patches.firstNode(slide) + *nucleus);
}

void PatchDescent::select(std::optional<std::size_t> node) {
    inspector_->setNucleus(analysis_, node);
    viewer_.setOverlay(marksLayer,
                       node ? std::make_shared<NeighbourMarks>(*analysis_, *node) : nullptr,
                       NeighbourMarks::height);
}

} // namespace stainscope
