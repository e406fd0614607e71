#pragma once

#include "ui/annotations/annotation_set.h"
#include "viz/annotations/annotation_overlay.h"
#include "viz/annotations/placed_annotations.h"

#include <QObject>

#include <memory>
#include <optional>
#include <string>
#include <utility>

namespace stainscope {

class CaseViewer;

/// Keeps the viewer's picture of the annotations up to date, and is what the tools work on.
class AnnotationLayer : public QObject {
    Q_OBJECT

public:
    AnnotationLayer(AnnotationSet& set, CaseViewer& viewer);

    [[nodiscard]] AnnotationSet& set() const { return set_; }
    [[nodiscard]] CaseViewer& viewer() const { return viewer_; }
    /// Its indices are those of set().all().
    [[nodiscard]] const PlacedAnnotations& placed() const { return *placed_; }
    [[nodiscard]] const CaseSlides& slides() const { return placed_->slides(); }
    /// Of the slide that it was drawn on.
    [[nodiscard]] std::optional<double> mppOf(const Annotation& annotation) const;
    /// Empty if the active stain is not shown.
    [[nodiscard]] std::optional<PaneGeometry> activePane() const;

    [[nodiscard]] bool isShown() const { return isShown_; }
    void setShown(bool isShown);
    void setFilled(bool isFilled);
    void setNamesShown(bool areShown);

    /// What is drawn next gets it. May be empty.
    [[nodiscard]] const std::string& drawingClass() const { return drawingClass_; }
    void setDrawingClass(std::string name) { drawingClass_ = std::move(name); }

Q_SIGNALS:
    /// The annotations or their slides.
    void changed();
    void shownChanged(bool isShown);

private:
    void place();
    void show();
    void goTo(const std::string& id);

    AnnotationSet& set_;
    CaseViewer& viewer_;
    std::shared_ptr<const PlacedAnnotations> placed_;
    AnnotationLook look_{.showsNames = true, .mayCoarsen = true};
    bool isShown_ = true;
    std::string drawingClass_;
};

} // namespace stainscope
