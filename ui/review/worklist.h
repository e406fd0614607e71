#pragma once

#include "ui/document/analysis_runner.h"

#include <QLabel>
#include <QLineEdit>
#include <QSortFilterProxyModel>
#include <QTreeView>
#include <QWidget>

#include <set>
#include <string>
#include <vector>

namespace stainscope {

/// The cases, to search, sort and step through.
class Worklist : public QWidget {
    Q_OBJECT

public:
    Worklist(Document& document, const AnalysisRunner& runner, QWidget* parent = nullptr);

    /// Shows the case `offset` rows from the current one, among those that the search lets through.
    void step(int offset);
    /// Likewise the next that the reader has not committed on, going round. False if none is left.
    bool stepToUnread();
    void focusSearch();
    /// At most `count` cases that follow the shown one, as the rows are sorted and searched.
    [[nodiscard]] std::vector<std::string> upcoming(int count) const;

    [[nodiscard]] QSize sizeHint() const override { return {290, 400}; }

private:
    void showRow(const QModelIndex& index);
    [[nodiscard]] const Case& caseAt(const QModelIndex& index) const;
    void markShownCase();
    void forgetOrderIfMoreIsHidden();
    [[nodiscard]] bool isRead(const Case& entry) const;
    void refreshColumns();
    void refreshSummary();

    Document& document_;
    QSortFilterProxyModel* rows_;
    QLineEdit* search_ = new QLineEdit;
    QTreeView* view_ = new QTreeView;
    QLabel* summary_;
    std::set<std::string> hiddenCases_;
    /// Qt moves the current row by itself when rows go, and that must not change the case.
    bool rowsAreChanging_ = false;
};

} // namespace stainscope
