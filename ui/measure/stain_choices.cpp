#include "ui/measure/stain_choices.h"

#include "ui/document/document.h"
#include "ui/viewer/case_viewer.h"

#include <utility>

namespace stainscope {

StainChoices::StainChoices(Document& document, CaseViewer& viewer, QObject* parent)
    : QObject(parent), document_(document), viewer_(viewer) {
    connect(&document, &Document::projectOpened, this, &StainChoices::readThresholds);
    connect(&document, &Document::slidesChanged, this, [this] {
        separationsJob_.cancel();
        separations_.clear();
        updateViewer();
    });
    readThresholds();
}

void StainChoices::readThresholds() {
    thresholdsJob_.cancel();
    thresholds_ = {};
    areThresholdsRead_ = false;
    isSuperseded_.clear();
    Q_EMIT thresholdsChanged();
    if (!document_.hasProject())
        return;
    thresholdsJob_ = document_.jobs().start(
        Lane::Read, {}, this,
        [project = document_.sharedProject()](const Progress&) {
            return loadDabThresholds(*project);
        },
        [this](DabThresholds read) {
            thresholds_ = std::move(read);
            areThresholdsRead_ = true;
            updateViewer();
            Q_EMIT thresholdsChanged();
        });
}

void StainChoices::setThreshold(const std::string& stain, double threshold) {
    DabThresholds change;
    change.set(stain, threshold);
    if (!areThresholdsRead_ || change.of(stain) == thresholds_.of(stain))
        return;
    thresholds_.set(stain, threshold);

    auto& isSuperseded = isSuperseded_[stain];
    if (isSuperseded)
        *isSuperseded = true;
    isSuperseded = std::make_shared<std::atomic<bool>>(false);
    document_.jobs().start(
        Lane::Write, {}, this,
        [project = document_.sharedProject(), change, isSuperseded](const Progress&) {
            if (!*isSuperseded)
                saveDabThresholds(*project, change);
        },
        [] {});
    updateViewer();
    Q_EMIT thresholdsChanged();
}

void StainChoices::setView(View view) {
    if (std::exchange(view_, view) == view)
        return;
    updateViewer();
    Q_EMIT viewChanged();
}

void StainChoices::updateViewer() {
    const CaseSlides& slides = document_.slides();
    if (!view_ || slides.slides.empty()) {
        if (viewer_.scene().stainView)
            viewer_.setStainView(nullptr);
    } else if (!separations_.empty()) {
        viewer_.setStainView(
            std::make_shared<StainView>(*view_, slides, separations_, thresholds_));
    } else if (!separationsJob_.isActive()) {
        separationsJob_ = document_.jobs().start(
            Lane::Read, {}, this, [slides](const Progress&) { return separateStains(slides); },
            [this](StainSeparations made) {
                separations_ = std::move(made);
                updateViewer();
            });
    }
}

} // namespace stainscope
