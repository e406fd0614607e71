#include "ui/annotations/annotation_table.h"

#include "ui/annotations/annotation_edits.h"
#include "ui/widgets/text.h"
#include "viz/annotations/annotation_text.h"

#include <QAbstractTableModel>
#include <QHeaderView>
#include <QScopedValueRollback>
#include <QScrollBar>

#include <algorithm>
#include <ranges>

namespace stainscope {

class AnnotationTable::Rows : public QAbstractTableModel {
public:
    enum Column { Name, Stain, Size, ColumnCount };

    Rows(AnnotationLayer& layer, QObject* parent) : QAbstractTableModel(parent), layer_(layer) {}

    void refresh() {
        beginResetModel();
        endResetModel();
    }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : static_cast<int>(layer_.placed().all().size());
    }
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override {
        return parent.isValid() ? 0 : ColumnCount;
    }

    [[nodiscard]] QVariant headerData(int column, Qt::Orientation way, int role) const override {
        if (way == Qt::Horizontal && role == Qt::TextAlignmentRole)
            return alignmentOf(column);
        if (way != Qt::Horizontal || role != Qt::DisplayRole)
            return {};
        return QStringList{AnnotationTable::tr("Annotation"), AnnotationTable::tr("Drawn on"),
                           AnnotationTable::tr("Size")}
            .value(column);
    }

    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override {
        const Annotation& annotation = layer_.placed().all()[index.row()];
        if (role == Qt::TextAlignmentRole)
            return alignmentOf(index.column());
        if (role == Qt::DecorationRole && index.column() == Name)
            return colourSwatch(annotation.colour());
        if (role == Qt::ToolTipRole)
            return plainToolTip(
                (titleOf(annotation) + '\n' + QString::fromStdString(annotation.note).left(1000))
                    .trimmed());
        if (role != Qt::DisplayRole)
            return {};
        if (index.column() == Name)
            return titleOf(annotation);
        if (index.column() == Size)
            return sizeText(annotation.roi, layer_.mppOf(annotation));
        const auto slide = slideOf(layer_.slides(), annotation);
        return slide ? QString::fromStdString(layer_.slides().slides[*slide].entry.stain)
                     : QString();
    }

private:
    static int alignmentOf(int column) {
        return (Qt::AlignVCenter | (column == Size ? Qt::AlignRight : Qt::AlignLeft)).toInt();
    }

    static QString titleOf(const Annotation& annotation) {
        QStringList parts = toQStrings({annotation.name, annotation.classification.name});
        parts.removeAll(QString());
        if (annotation.name.empty())
            parts << kindText(annotation.roi);
        if (annotation.isProposed)
            parts.back() = AnnotationTable::tr("proposed");
        return parts.join(" · ").simplified();
    }

    AnnotationLayer& layer_;
};

AnnotationTable::AnnotationTable(AnnotationLayer& layer, QWidget* parent)
    : QTableView(parent), set_(layer.set()), rows_(new Rows(layer, this)) {
    setObjectName("annotationTable");
    setAccessibleName(tr("Annotations"));
    QTableView::setModel(rows_);
    setSelectionBehavior(SelectRows);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setWordWrap(false);
    setMinimumHeight(120);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setSectionsClickable(false);
    horizontalHeader()->setHighlightSections(false);
    horizontalHeader()->setSectionResizeMode(Rows::Name, QHeaderView::Stretch);
    setColumnWidth(Rows::Stain, fontMetrics().horizontalAdvance(tr("Drawn on")) + 14);
    setColumnWidth(Rows::Size, fontMetrics().horizontalAdvance("0.00888 mm²") + 14);

    connect(&layer, &AnnotationLayer::changed, this, [this] {
        const int scrolled = verticalScrollBar()->value();
        {
            const QScopedValueRollback copying(isCopying_, true);
            rows_->refresh();
            doItemsLayout();
        }
        verticalScrollBar()->setValue(scrolled);
        showSelection();
    });
    connect(&set_, &AnnotationSet::selectionChanged, this, &AnnotationTable::showSelection);
    connect(selectionModel(), &QItemSelectionModel::selectionChanged, this,
            &AnnotationTable::takeSelection);
    connect(this, &QTableView::activated, this,
            [this](const QModelIndex& index) { set_.reveal(set_.all()[index.row()].id); });
}

void AnnotationTable::showSelection() {
    if (isCopying_)
        return;
    const QScopedValueRollback copying(isCopying_, true);
    std::vector<int> rows;
    for (const std::string& id : set_.selection())
        rows.push_back(static_cast<int>(set_.find(id) - set_.all().data()));
    if (!rows.empty())
        selectionModel()->setCurrentIndex(rows_->index(rows.back(), 0),
                                          QItemSelectionModel::NoUpdate);
    std::ranges::sort(rows);
    QItemSelection runs;
    for (const auto run : rows | std::views::chunk_by([](int a, int b) { return a + 1 == b; }))
        runs.select(rows_->index(run.front(), 0), rows_->index(run.back(), Rows::ColumnCount - 1));
    selectionModel()->select(runs, QItemSelectionModel::ClearAndSelect);
}

void AnnotationTable::takeSelection() {
    if (isCopying_)
        return;
    const QScopedValueRollback copying(isCopying_, true);
    std::vector<std::string> ids;
    for (const QItemSelectionRange& run : selectionModel()->selection())
        for (int row = run.top(); row <= run.bottom(); ++row)
            ids.push_back(set_.all()[row].id);
    if (ids.size() == 1)
        set_.reveal(ids.front());
    else
        set_.select(std::move(ids));
}

} // namespace stainscope
