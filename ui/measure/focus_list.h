#pragma once

#include "core/pipeline/measure/focus_score.h"

#include <QWidget>

class QPushButton;
class QTreeWidget;

namespace stainscope {

class AnnotationSet;

/// The foci with their lymphocytes. The current row is the selected annotation.
class FocusList : public QWidget {
    Q_OBJECT

public:
    explicit FocusList(AnnotationSet& annotations, QWidget* parent = nullptr);

    /// Hidden while there are no foci.
    void setScore(FocusScore score);

private:
    /// Null if no row is selected.
    [[nodiscard]] const LymphoidFocus* current() const;
    [[nodiscard]] static QString statusText(LymphoidFocus::Status status);
    void followSelection();
    void revealCurrent();
    void countCurrent();
    void removeCurrent();

    AnnotationSet& annotations_;
    FocusScore score_;
    QTreeWidget* rows_;
    QPushButton* count_;
    QPushButton* remove_;
};

} // namespace stainscope
