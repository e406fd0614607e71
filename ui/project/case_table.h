#pragma once

#include "core/cohort/project.h"

#include <QStandardItemModel>
#include <QTableView>

namespace stainscope {

/// Patients down, stains across: which slide files went where.
class CaseTable : public QTableView {
    Q_OBJECT

public:
    explicit CaseTable(QWidget* parent = nullptr);

    void setCases(const std::vector<Case>& cases);

private:
    QStandardItemModel* cells_ = new QStandardItemModel(this);
};

} // namespace stainscope
