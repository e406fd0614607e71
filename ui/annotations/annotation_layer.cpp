#include "ui/annotations/annotation_layer.h"

#include "core/pipeline/case_annotations.h"
#include "ui/document/document.h"
#include "ui/viewer/case_viewer.h"

namespace stainscope {

AnnotationLayer::AnnotationLayer(AnnotationSet& set, CaseViewer& viewer)
    : QObject(&viewer), set_(set), viewer_(viewer) {
    connect(&set, &AnnotationSet::changed, this, &AnnotationLayer::place);
    connect(&set.document(), &Document::slidesChanged, this, &AnnotationLayer::place);
    connect(&set, &AnnotationSet::selectionChanged, &viewer, qOverload<>(&QWidget::update));
    connect(&set, &AnnotationSet::revealed, this, &AnnotationLayer::goTo);
    place();
}

void AnnotationLayer::place() {
    placed_ = std::make_shared<PlacedAnnotations>(set_.document().slides(), set_.shared());
    show();
    Q_EMIT changed();
}

void AnnotationLayer::show() {
    constexpr int height = 100;
    viewer_.setOverlay(
        "annotations",
        isShown_ && !set_.all().empty() ? annotationOverlay(placed_, look_) : nullptr, height);
}

void AnnotationLayer::goTo(const std::string& id) {
    const Annotation* annotation = set_.find(id);
    const auto slide = annotation ? slideOf(slides(), *annotation) : std::nullopt;
    if (!slide)
        return;
    setShown(true);
    viewer_.centreOn(*slide, annotation->roi.bounds());
}

std::optional<double> AnnotationLayer::mppOf(const Annotation& annotation) const {
    return slideOf(slides(), annotation).and_then([this](std::size_t slide) {
        return slides().slides[slide].mpp;
    });
}

std::optional<PaneGeometry> AnnotationLayer::activePane() const {
    for (const PaneGeometry& pane : viewer_.paneGeometries())
        if (pane.slide == viewer_.activeSlide())
            return pane;
    return {};
}

void AnnotationLayer::setShown(bool isShown) {
    if (std::exchange(isShown_, isShown) == isShown)
        return;
    show();
    Q_EMIT shownChanged(isShown);
}

void AnnotationLayer::setFilled(bool isFilled) {
    look_.isFilled = isFilled;
    show();
}

void AnnotationLayer::setNamesShown(bool areShown) {
    look_.showsNames = areShown;
    show();
}

} // namespace stainscope
