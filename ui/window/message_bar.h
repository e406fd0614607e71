#pragma once

#include <QFrame>
#include <QLabel>
#include <QPushButton>

#include <functional>

namespace stainscope {

/// Says one thing above the panes, without stopping the user.
class MessageBar : public QFrame {
    Q_OBJECT

public:
    explicit MessageBar(QWidget* parent = nullptr);

    /// A problem that is still showing stays, above the new one.
    void showProblem(const QString& text);
    void showOffer(const QString& text, const QString& buttonText, std::function<void()> action);

private:
    void present(const QString& text, bool isProblem);

    QLabel* text_;
    QPushButton* button_ = new QPushButton;
    std::function<void()> action_;
    QStringList problems_;
};

} // namespace stainscope
