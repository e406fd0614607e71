#include "ui/window/side_panel.h"

#include <QTabBar>

namespace stainscope {

SidePanel::SidePanel(QWidget* parent) : QTabWidget(parent) {
    setObjectName("sidePanel");
    setMinimumWidth(340);
    setDocumentMode(true);
    setUsesScrollButtons(false);
    setElideMode(Qt::ElideRight);
    tabBar()->setObjectName("sideTabs");
    tabBar()->setAccessibleName(tr("Panels"));
    tabBar()->setExpanding(true);
    connect(this, &QTabWidget::currentChanged, this, [this] { isStandingIn_ = false; });
}

int SidePanel::tabOf(const QWidget* part) const {
    for (int tab = 0; tab < count(); ++tab) {
        if (widget(tab)->isAncestorOf(part))
            return tab;
    }
    return -1;
}

void SidePanel::showTabOf(const QWidget* part) {
    setCurrentIndex(tabOf(part));
}

void SidePanel::setStandIn(const QWidget* usual, const QWidget* standIn, bool isNeeded) {
    if (isNeeded && currentIndex() == tabOf(usual)) {
        showTabOf(standIn);
        isStandingIn_ = true;
    } else if (!isNeeded && isStandingIn_) {
        showTabOf(usual);
    }
}

} // namespace stainscope
