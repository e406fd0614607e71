#include "ui/training/text_table_view.h"

#include "ui/widgets/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

namespace stainscope {

TextTableView::TextTableView(const QString& accessibleName, QWidget* parent)
    : QTableWidget(parent) {
    setAccessibleName(accessibleName);
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setShowGrid(false);
    setAlternatingRowColors(true);
    setTabKeyNavigation(false);
    setSizeAdjustPolicy(AdjustToContents);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setStretchLastSection(true);
}

void TextTableView::setTable(const ResultTable& table) {
    const QStringList header = toQStrings(table.header);
    setColumnCount(static_cast<int>(header.size()));
    setRowCount(static_cast<int>(table.rows.size()));
    setHorizontalHeaderLabels(header);
    copyText_ = header.join('\t');
    for (int row = 0; row < rowCount(); ++row)
        for (int column = 0; column < columnCount(); ++column) {
            const auto text =
                QString::fromStdString(std::get<std::string>(table.rows[row][column]));
            setItem(row, column, new QTableWidgetItem(text));
            copyText_ += (column == 0 ? '\n' : '\t') + text;
        }
    resizeColumnsToContents();
    for (int column = 0; column + 1 < columnCount(); ++column)
        setColumnWidth(column, columnWidth(column) + fontMetrics().height());
}

void TextTableView::keyPressEvent(QKeyEvent* event) {
    if (event->matches(QKeySequence::Copy))
        QGuiApplication::clipboard()->setText(copyText_);
    else
        QTableWidget::keyPressEvent(event);
}

} // namespace stainscope
