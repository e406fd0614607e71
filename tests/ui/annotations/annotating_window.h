#pragma once

#include "tests/ui/window/test_window.h"
#include "ui/annotations/annotation_set.h"

#include <QAction>

namespace stainscope::test {

/// The window on a project, with the mouse and the keys in its viewer.
struct AnnotatingWindow : TestWindow {
    explicit AnnotatingWindow(const Project& project) {
        window.activateWindow();
        document.open(project);
        QVERIFY(QTest::qWaitForWindowActive(&window) && settle() && set.isReady());
    }

    [[nodiscard]] PaneGeometry pane(std::size_t index) const {
        return viewer.paneGeometries().at(index);
    }
    /// From the middle of a pane.
    [[nodiscard]] QPoint at(int x, int y, std::size_t index = 0) const {
        return pane(index).frame.center().toPoint() + QPoint(x, y);
    }
    [[nodiscard]] SlidePoint under(QPoint position, std::size_t index = 0) const {
        return pane(index).toScreen.inverse()(toScreenPoint(position));
    }
    /// Where a pane shows a place of the first slide.
    [[nodiscard]] QPoint shown(SlidePoint place, std::size_t index) const {
        return toQPoint(pane(index).toScreen(samePlace(document.slides(), 0, place, index)))
            .toPoint();
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::keyClick(window.windowHandle(), key, modifiers);
    }
    void click(QPoint position, Qt::KeyboardModifiers modifiers = {}) const {
        QTest::mouseClick(&viewer, Qt::LeftButton, modifiers, position);
    }
    void doubleClick(QPoint position) const {
        click(position);
        QTest::mouseDClick(&viewer, Qt::LeftButton, {}, position);
    }
    void drag(const QList<QPoint>& path) const {
        QTest::mousePress(&viewer, Qt::LeftButton, {}, path.front());
        for (const QPoint position : path.mid(1))
            QTest::mouseMove(&viewer, position);
        QTest::mouseRelease(&viewer, Qt::LeftButton, {}, path.back());
    }
    /// On the first pane.
    void drawRectangle(int x = -50, int y = -30) const {
        press(Qt::Key_R);
        drag({at(x, y), at(x + 100, y + 60)});
    }

    CaseViewer& viewer = *find<CaseViewer>();
    AnnotationSet& set = *find<AnnotationSet>();
};

} // namespace stainscope::test
