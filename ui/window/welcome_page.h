#pragma once

#include "ui/project/project_opener.h"

#include <QLabel>
#include <QListWidget>
#include <QWidget>

namespace stainscope {

/// What the window shows with nothing open: a folder, the demo, or a recent project.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    WelcomePage(ProjectOpener& opener, const Preferences& preferences, const Document& document,
                QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    const Preferences& preferences_;
    QLabel* recentHeading_;
    QListWidget* recent_ = new QListWidget;
};

} // namespace stainscope
