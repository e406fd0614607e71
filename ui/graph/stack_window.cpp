#include "ui/graph/stack_window.h"

#include "core/pipeline/export/anonymised.h"
#include "ui/charts/figure_actions.h"
#include "ui/widgets/text.h"
#include "viz/stack/stack_figure.h"

#include <QHBoxLayout>
#include <QPushButton>
#include <QToolButton>
#include <QVBoxLayout>

namespace stainscope {

StackWindow::StackWindow(Document& document, QWidget* parent)
    : QDialog(parent), document_(document), view_(new StackView),
      save_(
          saveButton(figureActions(document.jobs(), this, "stack", [this] { return figure(); }))) {
    setWindowTitle(tr("3D stack"));
    setAttribute(Qt::WA_DeleteOnClose);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(view_, 1);
    connect(&document, &Document::analysisChanged, this, &StackWindow::restack);
    connect(&document, &Document::slidesChanged, this, &StackWindow::restack);
    restack();
    if (!view_->isAvailable()) {
        layout->addWidget(paragraph(tr("A figure of the stack needs no OpenGL."), TextRole::Faint));
        layout->addWidget(save_, 0, Qt::AlignRight);
        resize(420, 180);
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
    footer->addWidget(save_);
    layout->addLayout(footer);
    resize(960, 680);
    view_->setFocus();

    connect(reset, &QPushButton::clicked, view_, &StackView::resetView);
    connect(view_, &StackView::nodePicked, &document, &Document::revealNode);
}

Figure StackWindow::figure() const {
    const auto shown = std::make_shared<SectionStack>(*stack_);
    shown->slides =
        anonymised(shown->slides, Anonymiser(document_.project(), document_.exportNaming()));
    return stackFigure(shown, graph_, view_->aspect());
}

void StackWindow::setGraph(std::shared_ptr<const ShownGraph> graph) {
    graph_ = std::move(graph);
    view_->setContent(stack_, graph_);
}

void StackWindow::restack() {
    job_.cancel();
    stack_.reset();
    save_->setEnabled(false);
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
            save_->setEnabled(true);
            view_->setContent(stack_, graph_);
        });
}

} // namespace stainscope
