#pragma once

#include "ui/annotations/annotation_layer.h"

#include <QWidget>

namespace stainscope {

class AnnotationDetails;

/// The class to draw in, the list of the case's annotations, and the selected one's details.
class AnnotationPanel : public QWidget {
    Q_OBJECT

public:
    explicit AnnotationPanel(AnnotationLayer& layer, QWidget* parent = nullptr);

    [[nodiscard]] AnnotationDetails& details() const { return *details_; }

private:
    AnnotationDetails* details_;
};

/// What the user is told while saving fails.
QString unsavedText(const AnnotationSet& set);

} // namespace stainscope
