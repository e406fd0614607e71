#include "ui/review/worklist_model.h"

#include "ui/document/reading_desk.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"
#include "viz/view/colours.h"

#include <QGuiApplication>
#include <QPalette>

#include <algorithm>

namespace stainscope {

WorklistModel::WorklistModel(const Document& document, const AnalysisRunner& runner,
                             QObject* parent)
    : QAbstractTableModel(parent), document_(document), runner_(runner),
      project_(document.sharedProject()), readIcon_(themedIcon("read")),
      draftIcon_(themedIcon("draft")) {
    connect(&document, &Document::projectChanged, this, [this] {
        beginResetModel();
        project_ = document_.sharedProject();
        endResetModel();
    });
    connect(&document, &Document::hiddenCasesChanged, this, [this] {
        project_ = document_.sharedProject();
        announce(CaseColumn);
        announce(LabelColumn);
    });
    const auto verdictsChanged = [this] { announce(VerdictColumn); };
    connect(&document, &Document::verdictsChanged, this, verdictsChanged);
    connect(&document, &Document::modelChanged, this, verdictsChanged);
    connect(&runner, &AnalysisRunner::statesChanged, this, verdictsChanged);
    connect(&document.desk(), &ReadingDesk::changed, this, [this] { announce(ReadColumn); });
}

void WorklistModel::announce(Column column) {
    if (rowCount({}) > 0)
        Q_EMIT dataChanged(index(0, column), index(rowCount({}) - 1, column));
}

int WorklistModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(project_->cases.size());
}

int WorklistModel::columnCount(const QModelIndex& /*parent*/) const {
    return ColumnCount;
}

QVariant WorklistModel::headerData(int section, Qt::Orientation /*orientation*/, int role) const {
    // That column is too narrow for a word.
    if (section == ReadColumn && role == Qt::DecorationRole)
        return readIcon_;
    if (role != Qt::AccessibleTextRole &&
        role != (section == ReadColumn ? Qt::ToolTipRole : Qt::DisplayRole))
        return {};
    return QStringList{tr("Case"), tr("Label"), tr("Prediction"), tr("Read")}.value(section);
}

QVariant WorklistModel::data(const QModelIndex& index, int role) const {
    const Case& row = project_->cases.at(index.row());
    if (index.column() == VerdictColumn)
        return verdictData(row.id, role);
    if (index.column() == ReadColumn)
        return readData(row.id, role);

    const QString text = QString::fromStdString(index.column() == CaseColumn ? row.id : row.label);
    if (role == Qt::DisplayRole || role == sortRole)
        return text;
    if (role == Qt::ToolTipRole) {
        QStringList stains;
        for (const SlideEntry& slide : row.slides)
            stains << QString::fromStdString(slide.stain);
        return plainToolTip(QString::fromStdString(row.id) + '\n' + stains.join(", "));
    }
    return {};
}

QString WorklistModel::statusText(const std::string& caseId) const {
    if (document_.isHidden(caseId))
        return tr("Hidden");
    switch (runner_.state(caseId)) {
    case AnalysisRunner::State::Waiting:
        return tr("Waiting");
    case AnalysisRunner::State::Running:
        return tr("Analysing…");
    case AnalysisRunner::State::Failed:
        return tr("No verdict");
    case AnalysisRunner::State::Idle:
        break;
    }
    return tr("Not run");
}

QVariant WorklistModel::verdictData(const std::string& caseId, int role) const {
    const auto found = document_.verdicts().find(caseId);
    if (found == document_.verdicts().end()) {
        if (role == Qt::DisplayRole || role == sortRole)
            return statusText(caseId);
        if (role == Qt::ForegroundRole)
            return QGuiApplication::palette().placeholderText();
        if (role == Qt::ToolTipRole && !document_.isHidden(caseId))
            return plainToolTip(runner_.failure(caseId));
        return {};
    }

    const auto& [name, probability] = found->second;
    if (role == Qt::DisplayRole || role == Qt::ToolTipRole) {
        const QString text = QString::fromStdString(name) + ' ' + probabilityText(probability);
        return role == Qt::DisplayRole ? text : plainToolTip(text);
    }
    if (role == sortRole)
        return QString::fromStdString(name) + ' ' + QString::number(qRound(probability * 1e6));
    if (const auto card = document_.modelCard(); card && role == Qt::DecorationRole) {
        const auto& classes = card->task.classes;
        return classColour(static_cast<int>(std::ranges::find(classes, name) - classes.begin()));
    }
    return {};
}

QVariant WorklistModel::readData(const std::string& caseId, int role) const {
    const ReaderRecord* own = document_.desk().ownRecord(caseId);
    const bool isBegun = own && own->draft;
    const bool isRead = own && !own->readings.empty();
    if (role == sortRole)
        return QString::number(isBegun ? 1 : isRead ? 2 : 0);
    if (role == Qt::DecorationRole && (isBegun || isRead))
        return isBegun ? draftIcon_ : readIcon_;
    if (role != Qt::ToolTipRole && role != Qt::AccessibleTextRole)
        return {};
    const QString text =
        isBegun  ? tr("Begun, and not committed")
        : isRead ? tr("Read as %1").arg(QString::fromStdString(own->current().diagnosis))
                 : tr("Not read");
    return role == Qt::ToolTipRole ? plainToolTip(text) : text;
}

} // namespace stainscope
