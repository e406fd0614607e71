#pragma once

#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"
#include "ui/viewer/case_viewer.h"

#include <QAction>
#include <QTest>

namespace stainscope::test {

/// A shown viewer on a 2 mm case: pink tissue, and blue tissue that was scanned at half the
/// resolution, mirrored and turned. Each is covered by ten by ten patches.
struct TwoStains {
    static constexpr QColor pink{230, 150, 200};
    static constexpr QColor blue{120, 140, 220};

    static std::shared_ptr<DrawnSlide> slideOf(int side, QColor colour) {
        return std::make_shared<DrawnSlide>(
            QSize(side, side), std::vector{1., 4.},
            [=](QPainter& painter) { painter.fillRect(0, 0, side, side, colour); });
    }

    static PatchGrid gridOf(double side) {
        PatchGrid grid{.side = side};
        for (int row = 0; row < 10; ++row)
            for (int column = 0; column < 10; ++column)
                grid.corners.push_back({column * side, row * side});
        return grid;
    }

    TwoStains() {
        viewer.resize(1003, 554);
        viewer.show();
        viewer.activateWindow();
        viewer.setCase(slides);
        viewer.setPatches(patches);
        QObject::connect(&viewer, &CaseViewer::editsRequested,
                         [this](std::size_t slide, const SlideEdits& edits, const QString& text) {
                             slides.slides[slide].edits = edits;
                             undoTexts << text;
                             viewer.setCase(slides);
                         });
        QVERIFY(QTest::qWaitForWindowActive(&viewer));
    }

    [[nodiscard]] PaneGeometry pane(std::size_t index) const {
        return viewer.paneGeometries().at(index);
    }
    [[nodiscard]] Camera camera(std::size_t index) const {
        return viewer.scene().panes.at(index).camera;
    }
    [[nodiscard]] QPoint middle(std::size_t index) const {
        return pane(index).frame.center().toPoint();
    }
    [[nodiscard]] SlidePoint under(std::size_t index, QPoint position) const {
        return pane(index).toScreen.inverse()(toScreenPoint(position));
    }
    [[nodiscard]] QAction& action(const char* name) const {
        return *viewer.findChild<QAction*>(name);
    }

    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(&viewer, key, modifiers);
    }
    void click(QPoint position, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mouseClick(&viewer, Qt::LeftButton, modifiers, position);
    }
    void drag(const QList<QPoint>& path, Qt::KeyboardModifiers modifiers = {}) {
        QTest::mousePress(&viewer, Qt::LeftButton, modifiers, path.front());
        for (const QPoint position : path.mid(1))
            QTest::mouseMove(&viewer, position);
        QTest::mouseRelease(&viewer, Qt::LeftButton, modifiers, path.back());
    }
    /// Once every tile has arrived.
    QImage picture() {
        if (!QTest::qWaitFor([this] { return !viewer.isLoading(); }, 30'000))
            return {};
        return viewer.grab().toImage();
    }

    CaseSlides slides{"case",
                      {caseSlide("H&E", slideOf(4000, pink), 0.5, Alignment(0.5)),
                       caseSlide("CD3", slideOf(2000, blue), 1,
                                 turnedAlignment(1, 90, true, {1000, 1000}, {1000, 1000}))}};
    std::shared_ptr<CasePatches> patches =
        std::make_shared<CasePatches>(std::vector{gridOf(400), gridOf(200)});
    QStringList undoTexts;
    CaseViewer viewer;
};

} // namespace stainscope::test
