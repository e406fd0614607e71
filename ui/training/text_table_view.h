#pragma once

#include "core/io/table.h"

#include <QTableWidget>

namespace stainscope {

/// Shows a ResultTable of text. Ctrl+C copies all of it, for a spreadsheet or a paper.
class TextTableView : public QTableWidget {
    Q_OBJECT

public:
    explicit TextTableView(const QString& accessibleName, QWidget* parent = nullptr);

    void setTable(const ResultTable& table);

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QString copyText_;
};

} // namespace stainscope
