#pragma once

#include "core/cohort/reading/reading.h"

#include <QWidget>

#include <optional>
#include <string>
#include <vector>

namespace stainscope {

class ScoreRow;

/// A score sheet to fill in: a digit scores an item and moves on to the next.
class ScoreForm : public QWidget {
    Q_OBJECT

public:
    explicit ScoreForm(QWidget* parent = nullptr);

    [[nodiscard]] const ScoreSheet& sheet() const { return sheet_; }
    void setSheet(const FilledSheet& filled);
    /// False if every item has a score.
    bool focusFirstUnscored();
    /// In order.
    [[nodiscard]] const std::vector<ScoreRow*>& rows() const { return rows_; }

Q_SIGNALS:
    void scored(const std::string& item, std::optional<int> score);
    /// Of the item that has got the keyboard.
    void stainWanted(const std::string& stain);
    /// The user has moved on from the last item.
    void finished();

private:
    void makeRows();

    ScoreSheet sheet_;
    std::vector<ScoreRow*> rows_;
};

} // namespace stainscope
