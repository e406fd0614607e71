#include "ui/training/text_table_view.h"

#include "ui/widgets/text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHeaderView>
#include <QKeyEvent>

namespace stainscope {
namespace {

/// Quoted and escaped as in a CSV file, so that a spreadsheet takes it as text.
QString forSpreadsheet(const QString& text) {
    return QString::fromStdString(toCsv({.header = {text.toStdString()}})).trimmed();
}

} // namespace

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
    QStringList titles;
    for (const QString& title : header)
        titles << forSpreadsheet(title);
    copyText_ = titles.join('\t');
    for (int row = 0; row < rowCount(); ++row)
        for (int column = 0; column < columnCount(); ++column) {
            const auto text =
                QString::fromStdString(std::get<std::string>(table.rows[row][column]));
            setItem(row, column, new QTableWidgetItem(text));
            copyText_ += (column == 0 ? '\n' : '\t') + forSpreadsheet(text);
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
