#include "core/io/files.h"
#include "tests/support/checks.h"
#include "viz/charts/chart_view.h"
#include "viz/figures/save_figure.h"
#include "viz/view/colours.h"

#include <QPainter>
#include <QSignalSpy>

#include <cmath>

namespace stainscope {
namespace {

const QStringList nineStains{"H&E",
                             "CD3",
                             "CD20",
                             "CD138",
                             "CD21",
                             "<b>Ki-67</b>",
                             "PD-L1",
                             "Masson's trichrome",
                             "pan-cytokeratin AE1/AE3"};

BarChart barsOf(const QStringList& stains) {
    BarChart chart{.title = "Stain attention", .axis = {"Share"}, .reference = 0.2};
    for (const QString& stain : stains)
        chart.bars.push_back(
            {stain, 0.3 + 0.2 * std::sin(chart.bars.size()), stainColour(stain.toStdString())});
    return chart;
}

BoxChart boxesOf(const QStringList& stains) {
    BoxChart chart{.title = "By class", .axis = {"Entropy"}, .categories = stains};
    chart.notes = QStringList(stains.size(), "p\u00a0<\u00a00.001");
    chart.listsMeans = true;
    chart.markedId = "case 1.3";
    for (int group = 0; group < 2; ++group) {
        chart.groups.push_back({QString("Class %1").arg(group), classColour(group), {}});
        for (int stain = 0; stain < stains.size(); ++stain) {
            auto& samples = chart.groups.back().samples.emplace_back();
            for (int i = 0; i < 9 && stain + group != 4; ++i)
                samples.push_back({group + std::sin(i * 1.7 + stain) + (i == 3 ? 4 : 0),
                                   QString("case %1.%2").arg(group).arg(i)});
        }
    }
    return chart;
}

MatrixChart matrixOf(const QStringList& stains) {
    MatrixChart chart{
        .title = "Interaction", .rows = stains, .columns = stains, .axis = {"Mean β"}};
    for (int i = 0; i < stains.size() * stains.size(); ++i)
        chart.values.push_back(i == 1 ? NAN : 0.1 + 0.05 * std::cos(i));
    return chart;
}

LineChart curve() {
    return {.title = "ROC",
            .x = {"False positive rate", 0, 1},
            .y = {"True positive rate", 0, 1},
            .lines = {{"Test", classColour(0), {{0, 0}, {0, 0.4}, {0.2, 0.8}, {NAN, 1}, {1, 1}}}},
            .diagonal = true};
}

} // namespace

class ChartViewTest : public QObject {
    Q_OBJECT

    static ChartHit click(ChartView& view, QPointF position) {
        const QSignalSpy spy(&view, &ChartView::clicked);
        QTest::mouseClick(&view, Qt::LeftButton, {}, position.toPoint());
        return spy.isEmpty() ? ChartHit{-1, -1} : spy.first().first().value<ChartHit>();
    }

private Q_SLOTS:
    void nothingIsPaintedOutsideTheChart_data() {
        QTest::addColumn<Chart>("chart");
        for (const int count : {0, 1, 5, 9}) {
            QTest::addRow("bars-%d", count) << Chart(barsOf(nineStains.first(count)));
            QTest::addRow("boxes-%d", count) << Chart(boxesOf(nineStains.first(count)));
            QTest::addRow("matrix-%d", count) << Chart(matrixOf(nineStains.first(count)));
        }
        QTest::addRow("long-name") << Chart(matrixOf({QString(120, 'W'), "H&E"}));
        QTest::addRow("curve") << Chart(curve());
        QTest::addRow("no-curve") << Chart(LineChart{.x = {.title = "Epoch", .whole = true}});
    }

    void nothingIsPaintedOutsideTheChart() {
        const QFETCH(Chart, chart);
        for (const double width : {280.0, preferredWidth(chart)}) {
            const QRectF area(30, 30, width, preferredHeight(chart, width));
            QImage image(area.size().toSize() + QSize(60, 60), QImage::Format_RGB32);
            image.fill(Qt::white);
            const QImage blank = image.copy();
            QPainter painter(&image);
            for (const ChartTarget& target : paintChart(painter, area, chart))
                QVERIFY(area.contains(target.area.center()));
            QVERIFY(image != blank);
            painter.fillRect(area, Qt::white);
            QCOMPARE(image, blank);
        }
    }

    void aBarIsAsLongAsItsValue() {
        const QImage image = renderFigure(
            chartFigure(BarChart{.bars = {{"a", 0.2, Qt::red}, {"b", 0.6, Qt::green}}}), 96);
        const auto length = [&](QColor colour) {
            int longest = 0;
            for (int y = 0; y < image.height(); ++y) {
                const auto* row = reinterpret_cast<const QRgb*>(image.constScanLine(y));
                longest =
                    std::max<int>(longest, std::count(row, row + image.width(), colour.rgb()));
            }
            return static_cast<double>(longest);
        };
        VERIFY_NEAR(length(Qt::green) / length(Qt::red), 3, 0.1);
    }

    void namesAreNeitherMarkupNorElided() {
        const test::ScratchFolder folder;
        saveFigure(folder / "boxes.svg", chartFigure(boxesOf({"<i>x</i>", "H&E"})));
        const QByteArray svg = QByteArray::fromStdString(readFile(folder / "boxes.svg"));
        QVERIFY(svg.contains("&lt;i&gt;x&lt;/i&gt;"));
        QVERIFY(svg.contains("H&amp;E"));
        QVERIFY(!svg.contains("case 1.3"));
    }

    void aClickNamesTheCell() {
        ChartView view;
        view.setChart(matrixOf(nineStains.first(3)));
        view.resize(view.sizeHint());
        const ChartHit hit = click(view, view.targets()[5].area.center());
        QCOMPARE(hit.series, 1);
        QCOMPARE(hit.index, 2);
        QCOMPARE(click(view, {1, 1}).series, -1);
    }

    void aClickPrefersThePointToItsBox() {
        ChartView view;
        view.setChart(boxesOf({"CD3"}));
        view.resize(view.sizeHint());
        QVERIFY(view.targets()[0].area.contains(view.targets()[1].area.center()));
        QCOMPARE(click(view, view.targets()[1].area.center()).id, "case 0.0");
    }

    void theKeyboardReachesEveryPart() {
        ChartView view;
        view.setChart(barsOf({"CD3", "CD20"}));
        const QSignalSpy spy(&view, &ChartView::clicked);
        QTest::keyClick(&view, Qt::Key_Up);
        QVERIFY(view.accessibleDescription().startsWith("CD20"));
        QTest::keyClick(&view, Qt::Key_Return);
        QCOMPARE(spy.first().first().value<ChartHit>().index, 1);
    }

    void followsThePalette() {
        ChartView view;
        view.setChart(curve());
        QCOMPARE_GT(view.grab().toImage().pixelColor(1, 1).lightness(), 200);
        view.setPalette(QPalette(QColor(30, 30, 30)));
        QCOMPARE(view.grab().toImage().pixelColor(1, 1), QColor(30, 30, 30));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::ChartViewTest)
#include "chart_view_test.moc"
