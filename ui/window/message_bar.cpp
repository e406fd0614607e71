#include "ui/window/message_bar.h"

#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"

#include <QHBoxLayout>
#include <QStyle>
#include <QToolButton>

#include <utility>

namespace stainscope {

MessageBar::MessageBar(QWidget* parent) : QFrame(parent), text_(paragraph()) {
    setObjectName("messageBar");
    text_->setObjectName("message");
    auto* dismiss = new QToolButton;
    dismiss->setIcon(themedIcon("close"));
    dismiss->setAccessibleName(tr("Dismiss"));

    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(12, 5, 6, 5);
    layout->addWidget(text_, 1);
    layout->addWidget(button_);
    layout->addWidget(dismiss);
    connect(dismiss, &QToolButton::clicked, this, &QWidget::hide);
    connect(button_, &QPushButton::clicked, this, [this] {
        hide();
        action_();
    });
    hide();
}

void MessageBar::showProblem(const QString& text) {
    if (isHidden())
        problems_.clear();
    problems_.removeAll(text);
    problems_ = problems_.mid(problems_.size() - 2) << text;
    present(problems_.join('\n'), true);
}

void MessageBar::showOffer(const QString& text, const QString& buttonText,
                           std::function<void()> action) {
    problems_.clear();
    action_ = std::move(action);
    button_->setText(buttonText);
    present(text, false);
}

void MessageBar::present(const QString& text, bool isProblem) {
    text_->setText(text);
    button_->setVisible(!isProblem);
    setProperty("problem", isProblem);
    style()->polish(this);
    show();
}

} // namespace stainscope
