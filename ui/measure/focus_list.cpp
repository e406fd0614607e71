#include "ui/measure/focus_list.h"

#include "ui/annotations/annotation_set.h"
#include "ui/document/document.h"

#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

FocusList::FocusList(AnnotationSet& annotations, QWidget* parent)
    : QWidget(parent), annotations_(annotations), rows_(new QTreeWidget),
      count_(new QPushButton(tr("Count it anyway"))), remove_(new QPushButton(tr("Remove"))) {
    rows_->setObjectName("foci");
    rows_->setAccessibleName(tr("Foci"));
    rows_->setHeaderLabels({tr("#"), tr("Lymphocytes"), tr("Area, mm²"), tr("Counted")});
    rows_->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    rows_->setRootIsDecorated(false);
    rows_->setUniformRowHeights(true);
    rows_->setFrameShape(QFrame::NoFrame);
    count_->setObjectName("countFocus");
    count_->setToolTip(tr("Marks it with a point, as your word that it has 50 lymphocytes"));
    remove_->setObjectName("removeFocus");

    auto* buttons = new QHBoxLayout;
    buttons->addWidget(count_);
    buttons->addWidget(remove_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(rows_, 1);
    column->addLayout(buttons);

    connect(rows_, &QTreeWidget::itemSelectionChanged, this, &FocusList::revealCurrent);
    connect(rows_, &QTreeWidget::itemActivated, this, &FocusList::revealCurrent);
    connect(count_, &QPushButton::clicked, this, &FocusList::countCurrent);
    connect(remove_, &QPushButton::clicked, this, &FocusList::removeCurrent);
    connect(&annotations, &AnnotationSet::selectionChanged, this, &FocusList::followSelection);
}

QString FocusList::statusText(LymphoidFocus::Status status) {
    switch (status) {
    case LymphoidFocus::Status::Counted:
        return tr("Yes");
    case LymphoidFocus::Status::CountedByReader:
        return tr("Yes, by you");
    case LymphoidFocus::Status::TooFewLymphocytes:
        return tr("No: under 50");
    case LymphoidFocus::Status::OutsideGland:
        return tr("No: off gland");
    }
    return {};
}

void FocusList::setScore(FocusScore score) {
    score_ = std::move(score);
    setVisible(!score_.foci.empty());
    const QSignalBlocker quiet(rows_);
    // Rows are reused, so that the list stays where it was scrolled to.
    while (rows_->topLevelItemCount() > std::ssize(score_.foci))
        delete rows_->takeTopLevelItem(rows_->topLevelItemCount() - 1);
    for (int index = 0; index < std::ssize(score_.foci); ++index) {
        const LymphoidFocus& focus = score_.foci[index];
        QTreeWidgetItem* row = index < rows_->topLevelItemCount() ? rows_->topLevelItem(index)
                                                                  : new QTreeWidgetItem(rows_);
        row->setText(0, locale().toString(index + 1));
        row->setText(1, focus.lymphocytes ? locale().toString(*focus.lymphocytes) : "–");
        row->setText(2, focus.area > 0 ? locale().toString(focus.area, 'f', 3) : "–");
        row->setText(3, statusText(focus.status));
        row->setSizeHint(0, {fontMetrics().horizontalAdvance("0000"), fontMetrics().height() + 8});
    }
    followSelection();
}

const LymphoidFocus* FocusList::current() const {
    const QList<QTreeWidgetItem*> selected = rows_->selectedItems();
    return selected.isEmpty() ? nullptr : &score_.foci.at(rows_->indexOfTopLevelItem(selected[0]));
}

void FocusList::followSelection() {
    const Annotation* selected = annotations_.current();
    const auto hasSelected = [&](const LymphoidFocus& focus) {
        return selected && std::ranges::contains(focus.annotations, selected->id);
    };
    // One annotation may hold several points, each with a row.
    if (!current() || !hasSelected(*current())) {
        const QSignalBlocker quiet(rows_);
        rows_->clearSelection();
        if (const auto found = std::ranges::find_if(score_.foci, hasSelected);
            found != score_.foci.end())
            rows_->setCurrentItem(rows_->topLevelItem(found - score_.foci.begin()));
    }
    remove_->setEnabled(current() != nullptr);
    count_->setEnabled(current() && current()->status == LymphoidFocus::Status::TooFewLymphocytes);
}

void FocusList::revealCurrent() {
    if (const LymphoidFocus* focus = current())
        annotations_.reveal(std::string(focus->annotations.front()));
    followSelection();
}

void FocusList::countCurrent() {
    const std::string& slide = annotations_.document().slides().slides[score_.slide].fingerprint;
    annotations_.apply({.put = {{.slide = slide,
                                 .roi = Roi::of(Roi::Kind::Points, {current()->place}),
                                 .classification = classNamed(focusClass)}}},
                       tr("Count focus"));
}

void FocusList::removeCurrent() {
    const LymphoidFocus& focus = *current();
    const Annotation* first = annotations_.find(focus.annotations.front());
    if (!first)
        return;
    AnnotationChange change{.removed = focus.annotations};
    if (first->roi.kind == Roi::Kind::Points && first->roi.vertexCount() > 1) {
        change = {.put = {*first}};
        auto& points = change.put.front().roi.parts.front().vertices;
        points.erase(points.begin() + focus.point);
    }
    annotations_.apply(std::move(change), tr("Remove focus"));
}

} // namespace stainscope
