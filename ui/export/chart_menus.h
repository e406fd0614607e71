#pragma once

#include <QObject>

namespace stainscope {

class Workbench;

/// Gives every chart of the window and its dialogs a context menu that exports it alone.
class ChartMenus : public QObject {
public:
    explicit ChartMenus(Workbench& bench);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    Workbench& bench_;
};

} // namespace stainscope
