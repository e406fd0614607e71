#pragma once

#include "ui/annotations/annotation_layer.h"

#include <QTableView>

namespace stainscope {

/// A row for each annotation. Its selection is the set's, and choosing a row goes to the shape.
class AnnotationTable : public QTableView {
    Q_OBJECT

public:
    explicit AnnotationTable(AnnotationLayer& layer, QWidget* parent = nullptr);

private:
    class Rows;

    void showSelection();
    void takeSelection();

    AnnotationSet& set_;
    Rows* rows_;
    /// While one selection is being copied to the other.
    bool isCopying_ = false;
};

} // namespace stainscope
