#pragma once

#include "ui/document/document.h"

#include <QWidget>

namespace stainscope {

class AnnotationSet;
class CaseViewer;
class HeatmapBar;

/// The document's case in the viewer, with the heatmap's controls below it.
class CasePage : public QWidget {
    Q_OBJECT

public:
    explicit CasePage(Document& document, QWidget* parent = nullptr);

    [[nodiscard]] CaseViewer& viewer() const { return *viewer_; }
    [[nodiscard]] HeatmapBar& heatmapBar() const { return *heatmapBar_; }
    [[nodiscard]] AnnotationSet& annotations() const { return *annotations_; }

private:
    CaseViewer* viewer_;
    HeatmapBar* heatmapBar_;
    AnnotationSet* annotations_;
};

} // namespace stainscope
