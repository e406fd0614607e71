#include "core/io/files.h"
#include "tests/support/checks.h"
#include "viz/figures/save_figure.h"

#include <QPainter>

namespace stainscope {

class SaveFigureTest : public QObject {
    Q_OBJECT

    static Figure filled(QSizeF size, QColor colour) {
        return {size, [=](QPainter& painter) { painter.fillRect(QRectF({}, size), colour); }};
    }

private Q_SLOTS:
    void imagesHaveTheirResolution() {
        const test::ScratchFolder folder;
        for (const auto* name : {"a.png", "a.TIF", "a.tiff"}) {
            saveFigure(folder / name, filled({96, 48}, Qt::red), 200);
            const QImage image(toQString(folder / name));
            QCOMPARE(image.size(), QSize(200, 100));
            QCOMPARE(qRound(image.dotsPerMeterX() * 0.0254), 200);
            QCOMPARE(image.pixelColor(199, 99), QColor(Qt::red));
        }
    }

    void drawingsHaveTheirSize() {
        const test::ScratchFolder folder;
        saveFigure(folder / "a.pdf", filled({192, 96}, Qt::red));
        QVERIFY(readFile(folder / "a.pdf").contains("/MediaBox [0 0 144.000000 72.000000]"));
        saveFigure(folder / "a.svg", filled({192, 96}, Qt::red));
        QVERIFY(readFile(folder / "a.svg").contains("width=\"50.8mm\""));
    }

    void filesDoNotNameTheirFolder() {
        const test::ScratchFolder folder;
        for (const auto* name : {"a.png", "a.tif", "a.svg", "a.pdf"}) {
            const auto path = folder / "patient-17" / name;
            saveFigure(path, filled({20, 20}, Qt::red));
            QVERIFY(!readFile(path).contains("patient-17"));
            QVERIFY(!readFile(path).contains(folder.path().filename().string()));
        }
    }

    void aFailureKeepsTheOldFile() {
        const test::ScratchFolder folder;
        writeFile(folder / "a.pdf", "old");
        const Figure failing{{10, 10}, [](QPainter&) { throw Error("The slide is gone."); }};
        VERIFY_ERROR(saveFigure(folder / "a.pdf", failing), "slide is gone");
        QCOMPARE(readFile(folder / "a.pdf"), "old");
    }

    void refusesWhatItCannotWrite() {
        const test::ScratchFolder folder;
        VERIFY_ERROR(saveFigure(folder / "a.doc", filled({10, 10}, Qt::red)), ".png, .tif");
        VERIFY_ERROR(saveFigure(folder / "a.png", filled({9600, 9600}, Qt::red)), "megapixels");
    }

    void aGridFitsItsLargestPanels() {
        const Figure grid = figureGrid(
            {filled({30, 10}, Qt::red), filled({20, 40}, Qt::green), filled({50, 5}, Qt::blue)}, 2);
        QCOMPARE(grid.size, QSizeF(80, 55));
        const QImage image = renderFigure(grid, 96);
        QCOMPARE(image.pixelColor(60, 39), QColor(Qt::green));
        QCOMPARE(image.pixelColor(49, 50), QColor(Qt::blue));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::SaveFigureTest)
#include "save_figure_test.moc"
