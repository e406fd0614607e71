#include "ui/review/worklist.h"

#include "ui/document/reading_desk.h"
#include "ui/review/worklist_model.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"

#include <QCollator>
#include <QHeaderView>
#include <QPainter>
#include <QScopedValueRollback>
#include <QStyledItemDelegate>
#include <QVBoxLayout>

#include <algorithm>

namespace stainscope {

namespace {

/// Puts case 9 before case 10.
class NaturalOrder : public QSortFilterProxyModel {
public:
    explicit NaturalOrder(QObject* parent) : QSortFilterProxyModel(parent) {
        collator_.setNumericMode(true);
    }

protected:
    [[nodiscard]] bool lessThan(const QModelIndex& left, const QModelIndex& right) const override {
        return collator_(left.data(WorklistModel::sortRole).toString(),
                         right.data(WorklistModel::sortRole).toString());
    }

private:
    // The C locale has no numeric mode.
    QCollator collator_{QLocale(QLocale::English)};
};

/// The label goes below the ID, so that neither has to be cut short.
class CaseDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option,
                                 const QModelIndex& /*index*/) const override {
        return {0, option.fontMetrics.height() * 2 + 10};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option,
               const QModelIndex& index) const override {
        QStyledItemDelegate::paint(painter, option, index);
        const QString label = index.siblingAtColumn(WorklistModel::LabelColumn).data().toString();
        const QRect area = option.rect.adjusted(6, 5, -2, -5);
        const auto write = [&](const QString& text, Qt::Alignment place, QPalette::ColorRole role) {
            painter->setPen(option.palette.color(role));
            painter->drawText(area, place,
                              option.fontMetrics.elidedText(text, Qt::ElideMiddle, area.width()));
        };
        write(index.data().toString(), label.isEmpty() ? Qt::AlignVCenter : Qt::AlignTop,
              QPalette::Text);
        write(label, Qt::AlignBottom, QPalette::PlaceholderText);
    }

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->text.clear();
    }
};

/// Larger than the dot beside a prediction.
class ReadDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

protected:
    void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
        QStyledItemDelegate::initStyleOption(option, index);
        option->decorationSize = {16, 16};
    }
};

} // namespace

Worklist::Worklist(Document& document, const AnalysisRunner& runner, QWidget* parent)
    : QWidget(parent), document_(document), rows_(new NaturalOrder(this)),
      summary_(plainLabel({}, TextRole::Faint)) {
    rows_->setSourceModel(new WorklistModel(document, runner, this));
    rows_->setFilterKeyColumn(-1);
    rows_->setFilterCaseSensitivity(Qt::CaseInsensitive);
    // Rows must not move under the pointer as verdicts come in.
    rows_->setDynamicSortFilter(false);

    search_->setPlaceholderText(tr("Search cases"));
    search_->setAccessibleName(tr("Search cases, labels and predictions"));
    search_->setClearButtonEnabled(true);
    search_->addAction(themedIcon("search"), QLineEdit::LeadingPosition);
    view_->setObjectName("worklistCases");
    view_->setAccessibleName(tr("Cases"));
    view_->setModel(rows_);
    view_->setItemDelegateForColumn(WorklistModel::CaseColumn, new CaseDelegate(this));
    view_->setItemDelegateForColumn(WorklistModel::ReadColumn, new ReadDelegate(this));
    view_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    view_->setRootIsDecorated(false);
    view_->setUniformRowHeights(true);
    view_->setTextElideMode(Qt::ElideMiddle);
    view_->setIconSize({8, 8});
    view_->header()->setSortIndicator(-1, Qt::AscendingOrder);
    view_->header()->setSortIndicatorClearable(true);
    view_->header()->setStretchLastSection(false);
    view_->header()->setSectionResizeMode(WorklistModel::CaseColumn, QHeaderView::Stretch);
    view_->header()->setMinimumSectionSize(26);
    view_->setColumnWidth(WorklistModel::ReadColumn, 26);
    view_->setSortingEnabled(true);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(8, 8, 8, 6);
    layout->addWidget(search_);
    layout->addWidget(view_);
    layout->addWidget(summary_);

    connect(search_, &QLineEdit::textChanged, this, [this](const QString& text) {
        const QScopedValueRollback changing(rowsAreChanging_, true);
        rows_->setFilterFixedString(text.trimmed());
        markShownCase();
        refreshSummary();
    });
    connect(search_, &QLineEdit::returnPressed, this, [this] { showRow(rows_->index(0, 0)); });
    connect(view_->selectionModel(), &QItemSelectionModel::selectionChanged, this,
            [this](const QItemSelection& selected) {
                if (!rowsAreChanging_ && !selected.isEmpty())
                    showRow(selected.first().topLeft());
            });
    connect(&document, &Document::projectOpened, search_, &QLineEdit::clear);
    connect(&document, &Document::caseChanged, this, &Worklist::markShownCase);
    connect(&document, &Document::projectChanged, this, &Worklist::markShownCase);
    connect(&document, &Document::projectChanged, this, &Worklist::refreshColumns);
    connect(&document, &Document::modelChanged, this, &Worklist::refreshColumns);
    connect(&document, &Document::verdictsChanged, this, &Worklist::refreshSummary);
    connect(&document.desk(), &ReadingDesk::changed, this, &Worklist::refreshSummary);
    for (const auto signal : {&Document::projectChanged, &Document::hiddenCasesChanged})
        connect(&document, signal, this, &Worklist::forgetOrderIfMoreIsHidden);
}

void Worklist::step(int offset) {
    const QModelIndexList selected = view_->selectionModel()->selectedRows();
    showRow(rows_->index(selected.isEmpty() ? 0 : selected.first().row() + offset, 0));
}

bool Worklist::stepToUnread() {
    const int count = rows_->rowCount();
    for (int offset = 1; offset <= count; ++offset) {
        const QModelIndex row = rows_->index((view_->currentIndex().row() + offset) % count, 0);
        if (!isRead(caseAt(row))) {
            showRow(row);
            return true;
        }
    }
    return false;
}

bool Worklist::isRead(const Case& entry) const {
    const ReaderRecord* own = document_.desk().ownRecord(entry.id);
    return own && !own->readings.empty();
}

/// An order or a search by label or prediction would go on telling them.
void Worklist::forgetOrderIfMoreIsHidden() {
    std::set<std::string> hidden;
    for (const Case& each : document_.project().cases) {
        if (document_.isHidden(each.id))
            hidden.insert(each.id);
    }
    if (!std::ranges::includes(hiddenCases_, hidden)) {
        search_->clear();
        view_->sortByColumn(-1, Qt::AscendingOrder);
    }
    hiddenCases_ = std::move(hidden);
}

void Worklist::focusSearch() {
    search_->setFocus();
    search_->selectAll();
}

std::vector<std::string> Worklist::upcoming(int count) const {
    std::vector<std::string> ids;
    const int first = view_->currentIndex().row() + 1;
    for (int row = first; row < std::min(first + count, rows_->rowCount()); ++row)
        ids.push_back(caseAt(rows_->index(row, 0)).id);
    return ids;
}

const Case& Worklist::caseAt(const QModelIndex& index) const {
    return document_.project().cases.at(rows_->mapToSource(index).row());
}

void Worklist::showRow(const QModelIndex& index) {
    if (index.isValid())
        document_.showCase(caseAt(index).id);
}

void Worklist::markShownCase() {
    const auto& cases = document_.project().cases;
    const auto row = std::ranges::find(cases, document_.caseId(), &Case::id) - cases.begin();
    const QScopedValueRollback changing(rowsAreChanging_, true);
    view_->setCurrentIndex(
        rows_->mapFromSource(rows_->sourceModel()->index(static_cast<int>(row), 0)));
}

void Worklist::refreshColumns() {
    view_->hideColumn(WorklistModel::LabelColumn);
    view_->setColumnHidden(WorklistModel::VerdictColumn, document_.chosenModelName().empty());
    // A width that followed the contents would shift with every verdict.
    if (const auto card = document_.modelCard()) {
        int widest = 60;
        for (const QString& name : toQStrings(card->task.classes))
            widest =
                std::max(widest, fontMetrics().horizontalAdvance(name + ' ' + probabilityText(1)));
        view_->setColumnWidth(WorklistModel::VerdictColumn, std::min(widest + 24, 150));
    }
    refreshSummary();
}

void Worklist::refreshSummary() {
    const auto total = std::ssize(document_.project().cases);
    const auto read = std::ranges::count_if(document_.project().cases,
                                            [this](const Case& each) { return isRead(each); });
    QString text = total == 1 ? tr("One case") : tr("%1 cases").arg(total);
    if (!document_.modelName().empty())
        text = tr("%1 of %2 analysed").arg(document_.verdicts().size()).arg(total);
    if (read > 0)
        text = tr("%1 · %2 read").arg(text).arg(read);
    summary_->setText(
        rows_->rowCount() == total ? text : tr("%1 of %2 match").arg(rows_->rowCount()).arg(total));
}

} // namespace stainscope
