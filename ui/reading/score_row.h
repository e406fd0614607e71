#pragma once

#include "core/cohort/reading/score_sheet.h"

#include <QButtonGroup>
#include <QFrame>
#include <QLabel>

#include <optional>

namespace stainscope {

/// One item of a score sheet. While it has the keyboard, digits score it and do not zoom.
class ScoreRow : public QFrame {
    Q_OBJECT

public:
    explicit ScoreRow(ScoreItem item, QWidget* parent = nullptr);

    [[nodiscard]] const ScoreItem& item() const { return item_; }
    [[nodiscard]] std::optional<int> score() const { return score_; }
    void setScore(std::optional<int> score);

Q_SIGNALS:
    /// By the user. No score clears the item.
    void scored(std::optional<int> score);
    void focused();
    /// To the row so many below this one.
    void moveRequested(int rows);

protected:
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;

private:
    ScoreItem item_;
    std::optional<int> score_;
    QButtonGroup* buttons_ = new QButtonGroup(this);
    QLabel* meaning_;
};

} // namespace stainscope
