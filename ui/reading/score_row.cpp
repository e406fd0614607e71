#include "ui/reading/score_row.h"

#include "ui/widgets/text.h"

#include <QGridLayout>
#include <QKeyEvent>
#include <QToolButton>

#include <utility>

namespace stainscope {

namespace {

/// Some keyboards need Shift for a digit.
std::optional<int> digitOf(const QKeyEvent& event) {
    if (event.key() < Qt::Key_0 || event.key() > Qt::Key_9 ||
        event.modifiers() & ~(Qt::ShiftModifier | Qt::KeypadModifier))
        return std::nullopt;
    return event.key() - Qt::Key_0;
}

bool clears(const QKeyEvent& event) {
    return event.key() == Qt::Key_Backspace || event.key() == Qt::Key_Delete;
}

} // namespace

ScoreRow::ScoreRow(ScoreItem item, QWidget* parent)
    : QFrame(parent), item_(std::move(item)), meaning_(paragraph({}, TextRole::Faint)) {
    const QString name = QString::fromStdString(item_.name);
    setObjectName("scoreRow");
    setFocusPolicy(Qt::StrongFocus);
    setAccessibleName(tr("%1, from %2 to %3").arg(name).arg(item_.lowest).arg(item_.highest()));
    buttons_->setExclusive(false);

    auto* digits = new QHBoxLayout;
    digits->setSpacing(2);
    digits->addStretch();
    for (int score = item_.lowest; score <= item_.highest(); ++score) {
        auto* button = new QToolButton;
        button->setText(QString::number(score));
        button->setToolTip(plainToolTip(QString::fromStdString(item_.meaning(score))));
        button->setCheckable(true);
        button->setFocusPolicy(Qt::NoFocus);
        buttons_->addButton(button, score);
        digits->addWidget(button);
    }
    QLabel* title = paragraph(name);
    for (QLabel* label : {title, meaning_})
        label->setTextInteractionFlags(Qt::NoTextInteraction);

    auto* layout = new QGridLayout(this);
    layout->setContentsMargins(6, 2, 4, 2);
    layout->setSpacing(0);
    layout->setColumnStretch(0, 1);
    layout->addWidget(title, 0, 0);
    layout->addWidget(meaning_, 1, 0);
    if (item_.levels.size() <= 6)
        layout->addLayout(digits, 0, 1, 2, 1);
    else
        layout->addLayout(digits, 2, 0);

    connect(buttons_, &QButtonGroup::idClicked, this, [this](int score) {
        Q_EMIT scored(score == score_ ? std::nullopt : std::optional(score));
    });
    setScore(std::nullopt);
}

void ScoreRow::setScore(std::optional<int> score) {
    score_ = score;
    for (QAbstractButton* button : buttons_->buttons())
        button->setChecked(buttons_->id(button) == score);
    meaning_->setText(score ? QString::fromStdString(item_.meaning(*score)) : tr("Not scored"));
    setAccessibleDescription(score ? QString("%1, %2").arg(*score).arg(meaning_->text())
                                   : meaning_->text());
}

bool ScoreRow::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride) {
        const auto& key = *static_cast<QKeyEvent*>(event);
        event->setAccepted(digitOf(key) || clears(key));
        return true;
    }
    return QFrame::event(event);
}

void ScoreRow::keyPressEvent(QKeyEvent* event) {
    if (const auto digit = digitOf(*event)) {
        // A key that is held down must not fill the sheet.
        if (item_.allows(*digit) && !event->isAutoRepeat()) {
            Q_EMIT scored(digit);
            Q_EMIT moveRequested(1);
        }
    } else if (clears(*event)) {
        if (score_)
            Q_EMIT scored(std::nullopt);
        else if (event->key() == Qt::Key_Backspace)
            Q_EMIT moveRequested(-1);
    } else if (event->key() == Qt::Key_Up) {
        Q_EMIT moveRequested(-1);
    } else if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Return ||
               event->key() == Qt::Key_Enter) {
        Q_EMIT moveRequested(1);
    } else {
        QFrame::keyPressEvent(event);
    }
}

void ScoreRow::focusInEvent(QFocusEvent* event) {
    QFrame::focusInEvent(event);
    if (event->reason() != Qt::ActiveWindowFocusReason && event->reason() != Qt::PopupFocusReason)
        Q_EMIT focused();
}

} // namespace stainscope
