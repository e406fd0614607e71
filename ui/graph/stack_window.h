#pragma once

#include "ui/document/document.h"
#include "viz/figures/figure.h"
#include "viz/stack/stack_view.h"

#include <QDialog>

namespace stainscope {

/// The shown case in 3D, in a window of its own, so that the main window never needs OpenGL.
class StackWindow : public QDialog {
    Q_OBJECT

public:
    StackWindow(Document& document, QWidget* parent);

    /// Of the document's analysis. May be null.
    void setGraph(std::shared_ptr<const ShownGraph> graph);

private:
    void restack();
    [[nodiscard]] Figure figure() const;

    Document& document_;
    StackView* view_;
    QWidget* save_;
    std::shared_ptr<const SectionStack> stack_;
    std::shared_ptr<const ShownGraph> graph_;
    LatestJob job_;
};

} // namespace stainscope
