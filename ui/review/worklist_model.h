#pragma once

#include "ui/document/analysis_runner.h"

#include <QAbstractTableModel>
#include <QIcon>

namespace stainscope {

/// The project's cases, in its order, with the chosen model's verdict or why there is none,
/// and how far the reader has got.
class WorklistModel : public QAbstractTableModel {
    Q_OBJECT

public:
    enum Column { CaseColumn, LabelColumn, VerdictColumn, ReadColumn, ColumnCount };
    static constexpr int sortRole = Qt::UserRole;

    WorklistModel(const Document& document, const AnalysisRunner& runner, QObject* parent);

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation,
                                      int role) const override;

private:
    [[nodiscard]] QVariant verdictData(const std::string& caseId, int role) const;
    [[nodiscard]] QVariant readData(const std::string& caseId, int role) const;
    void announce(Column column);
    [[nodiscard]] QString statusText(const std::string& caseId) const;

    const Document& document_;
    const AnalysisRunner& runner_;
    std::shared_ptr<const Project> project_;
    QIcon readIcon_;
    QIcon draftIcon_;
};

} // namespace stainscope
