#pragma once

#include <QScrollArea>
#include <QVBoxLayout>

namespace stainscope {

/// `content` with a panel's margins. It scrolls down, and never sideways.
inline QScrollArea* scrolled(QWidget* content) {
    auto* margins = new QWidget;
    auto* layout = new QVBoxLayout(margins);
    layout->setContentsMargins(12, 8, 10, 8);
    layout->addWidget(content);

    auto* scroller = new QScrollArea;
    scroller->setWidget(margins);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    return scroller;
}

} // namespace stainscope
