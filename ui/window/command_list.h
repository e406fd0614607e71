#pragma once

#include <QDialog>
#include <QMenuBar>

namespace stainscope {

/// Every command of the menus with its keys, to search and to run.
class CommandList : public QDialog {
    Q_OBJECT

public:
    CommandList(const QMenuBar& menus, QWidget* parent);
};

} // namespace stainscope
