#include "ui/graph/stack_window.h"

#include "ui/widgets/text.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QVBoxLayout>

namespace stainscope {

StackWindow::StackWindow(Document& document, QWidget* parent)
    : QDialog(parent), document_(document), view_(new StackView) {
    setWindowTitle(tr("3D stack"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(view_, 1);
    if (!view_->isAvailable()) {
        resize(420, 140);
        return;
    }

    auto* reset = new QPushButton(tr("Reset view"));
    reset->setAutoDefault(false);
    auto* footer = new QHBoxLayout;
    footer->addWidget(paragraph(tr("Drag or press the arrow keys to turn, Shift-drag to move, and "
                                   "scroll to zoom. Click the tissue to see it in the panes."),
                                TextRole::Faint),
                      1);
    footer->addWidget(reset);
    layout->addLayout(footer);
    resize(960, 680);
    view_->setFocus();

    connect(reset, &QPushButton::clicked, view_, &StackView::resetView);
    connect(view_, &StackView::nodePicked, &document, &Document::revealNode);
    connect(&document, &Document::analysisChanged, this, &StackWindow::restack);
    connect(&document, &Document::slidesChanged, this, &StackWindow::restack);
    restack();
}

void StackWindow::setGraph(std::shared_ptr<const ShownGraph> graph) {
    graph_ = std::move(graph);
    view_->setContent(stack_, graph_);
}

void StackWindow::restack() {
    job_.cancel();
    stack_.reset();
    view_->setContent({}, {});
    const std::shared_ptr<const Analysis> analysis = document_.analysis();
    if (!analysis || analysis->patches.grids.size() != document_.slides().slides.size())
        return;
    job_ = document_.jobs().start(
        Lane::Quick, tr("Stacking the sections"), this,
        [slides = document_.slides(), analysis](const Progress& progress) {
            return std::make_shared<SectionStack>(
                stackSections(slides, analysis->patches, progress));
        },
        [this](std::shared_ptr<const SectionStack> stack) {
            stack_ = std::move(stack);
            view_->setContent(stack_, graph_);
        });
}

} // namespace stainscope
