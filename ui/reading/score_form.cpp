#include "ui/reading/score_form.h"

#include "ui/reading/score_row.h"

#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

ScoreForm::ScoreForm(QWidget* parent) : QWidget(parent) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(1);
}

void ScoreForm::setSheet(const FilledSheet& filled) {
    if (std::exchange(sheet_, filled.sheet).items != filled.sheet.items)
        makeRows();
    for (ScoreRow* row : rows_) {
        const auto found = filled.scores.find(row->item().name);
        row->setScore(found == filled.scores.end() ? std::nullopt : std::optional(found->second));
    }
}

void ScoreForm::makeRows() {
    for (ScoreRow* row : std::exchange(rows_, {})) {
        row->disconnect(this);
        row->hide();
        row->deleteLater();
    }
    for (const ScoreItem& item : sheet_.items) {
        const auto index = std::ssize(rows_);
        ScoreRow* row = rows_.emplace_back(new ScoreRow(item));
        layout()->addWidget(row);
        connect(row, &ScoreRow::scored, this,
                [this, row](std::optional<int> score) { Q_EMIT scored(row->item().name, score); });
        connect(row, &ScoreRow::focused, this,
                [this, row] { Q_EMIT stainWanted(row->item().stain); });
        connect(row, &ScoreRow::moveRequested, this, [this, index](int rows) {
            if (index + rows >= std::ssize(rows_))
                Q_EMIT finished();
            else if (index + rows >= 0)
                rows_[index + rows]->setFocus(Qt::TabFocusReason);
        });
    }
}

bool ScoreForm::focusFirstUnscored() {
    const auto row =
        std::ranges::find_if(rows_, [](const ScoreRow* each) { return !each->score(); });
    if (row != rows_.end())
        (*row)->setFocus(Qt::TabFocusReason);
    return row != rows_.end();
}

} // namespace stainscope
