#include "core/phantom/phantom.h"
#include "core/tissue/outline_set.h"
#include "tests/core/tissue/drawn_cells.h"
#include "tests/core/tissue/nucleus_trials.h"
#include "tests/support/checks.h"

namespace stainscope {

using test::drawDisc;
using test::dyed;

class NucleiTest : public QObject {
    Q_OBJECT

    static constexpr double side = 120;
    static inline const std::size_t cellCount = test::cellPlaces(side).size();

    static std::vector<Nucleus> found(const Slide& slide, double mpp, Staining staining) {
        return test::detectAll({slide, mpp, measureColours(slide, mpp, staining)});
    }

    static std::vector<Nucleus> onEosin(const std::function<void(QPainter&)>& drawCell) {
        return found(*test::slideOfCells(side, 0.5, dyed(0.03, Dye::Eosin, 0.2), drawCell), 0.5,
                     Staining::HaematoxylinEosin);
    }

    static std::vector<Nucleus> withDab(const std::function<void(QPainter&)>& drawCell) {
        return found(*test::slideOfCells(side, 0.5, dyed(0.02, Dye::Dab, 0), drawCell), 0.5,
                     Staining::HaematoxylinDab);
    }

private Q_SLOTS:
    void mixedDyesAreToldApart() {
        const StainSeparation eosin(Staining::HaematoxylinEosin);
        const QRgb purple = dyed(0.6, Dye::Eosin, 0.3).rgb();
        VERIFY_NEAR(eosin.density(Dye::Haematoxylin, purple), 0.6, 0.02);
        VERIFY_NEAR(eosin.density(Dye::Eosin, purple), 0.3, 0.02);
        QCOMPARE(eosin.density(Dye::Dab, purple), 0.F);

        // On tinted glass.
        const QRgb brown = dyed(0.2, Dye::Dab, 0.7).rgb();
        const QRgb tinted = qRgb(qRed(brown) * 0.9, qGreen(brown) * 0.8, qBlue(brown));
        const StainSeparation dab(Staining::HaematoxylinDab, qRgb(230, 204, 255));
        VERIFY_NEAR(dab.density(Dye::Haematoxylin, tinted), 0.2, 0.02);
        VERIFY_NEAR(dab.density(Dye::Dab, tinted), 0.7, 0.02);
    }

    void nucleiAreFoundAndMeasuredAtAnyScale_data() {
        QTest::addColumn<double>("mpp");
        for (const double mpp : {0.125, 0.25, 0.42, 0.6, 0.75, 1.0, 2.0})
            QTest::addRow("%g", mpp) << mpp;
    }

    void nucleiAreFoundAndMeasuredAtAnyScale() {
        QFETCH(double, mpp);
        const auto nuclei =
            found(*test::slideOfLymphocytes(side, mpp), mpp, Staining::HaematoxylinEosin);
        std::vector<SlidePoint> truth = test::cellPlaces(side);
        for (SlidePoint& place : truth)
            place = place * (1 / mpp);
        test::DetectionScore score;
        score.add(nuclei, truth, 0.3 / mpp);
        QCOMPARE(score.f1(), 1.0);
        // Three pixels across show that a nucleus is there, but not its shape.
        if (mpp > 1)
            return;
        for (const Nucleus& nucleus : nuclei) {
            VERIFY_NEAR(nucleus.area, 28.3, 8);
            QCOMPARE_GT(nucleus.roundness, 0.8F);
            VERIFY_NEAR(nucleus.haematoxylin, 0.8, 0.12);
        }
    }

    void tooCoarseASlideIsRefused() {
        VERIFY_ERROR(NucleusDetector(*test::slideOfLymphocytes(side, 8), 8, {}), "at 8 µm/px");
    }

    void touchingNucleiAreParted() {
        const auto pairs = onEosin([](QPainter& painter) {
            for (const double x : {-2.9, 2.9})
                drawDisc(painter, 3, dyed(0.8, Dye::Eosin, 0.2), {x, 0});
        });
        QCOMPARE(pairs.size(), 2 * cellCount);
    }

    void aLargeOrVesicularNucleusIsOne() {
        const auto large =
            onEosin([](QPainter& painter) { drawDisc(painter, 6.5, dyed(0.5, Dye::Eosin, 0.2)); });
        QCOMPARE(large.size(), cellCount);
        VERIFY_NEAR(large.front().area, 133, 20);
        const auto vesicular = onEosin([](QPainter& painter) {
            drawDisc(painter, 4.5, dyed(0.6, Dye::Eosin, 0.2));
            drawDisc(painter, 3.5, dyed(0.15, Dye::Eosin, 0.1));
        });
        QCOMPARE(vesicular.size(), cellCount);
    }

    void aLongNucleusIsNotRound() {
        const auto nuclei = onEosin([](QPainter& painter) {
            painter.rotate(30);
            painter.setBrush(dyed(0.7, Dye::Eosin, 0.2));
            painter.drawEllipse(QPointF(), 4.4, 2.2);
        });
        QCOMPARE(nuclei.size(), cellCount);
        VERIFY_NEAR(nuclei.front().roundness, 0.5, 0.15);
    }

    void sootAndBloodAreNoNuclei() {
        for (const QColor& colour : {QColor(40, 38, 35), dyed(0.02, Dye::Eosin, 0.8)})
            QCOMPARE(onEosin([&](QPainter& painter) { drawDisc(painter, 3, colour); }).size(), 0U);
    }

    void dabIsMeasuredWhereItLies() {
        const auto nuclear =
            withDab([](QPainter& painter) { drawDisc(painter, 4, dyed(0, Dye::Dab, 0.6)); });
        QCOMPARE(nuclear.size(), cellCount);
        VERIFY_NEAR(nuclear.front().dab, 0.6, 0.05);
        QCOMPARE_LT(nuclear.front().dabAround, defaultDabThreshold);

        const auto membranous = withDab([](QPainter& painter) {
            drawDisc(painter, 4.8, dyed(0.05, Dye::Dab, 0.6));
            drawDisc(painter, 3, dyed(0.5, Dye::Dab, 0));
        });
        QCOMPARE(membranous.size(), cellCount);
        QCOMPARE_LT(membranous.front().dab, 0.05F);
        VERIFY_NEAR(membranous.front().dabAround, 0.6, 0.1);
    }

    void aPaleNucleusBesideABlackOneIsFoundAndNegative() {
        const auto nuclei = withDab([](QPainter& painter) {
            drawDisc(painter, 3.5, dyed(0.8, Dye::Dab, 1.6), {-4, 0});
            drawDisc(painter, 3.5, dyed(0.2, Dye::Dab, 0), {4, 0});
        });
        QCOMPARE(nuclei.size(), 2 * cellCount);
        QCOMPARE(test::countCells(nuclei).share(), 0.5);
    }

    void tilingChangesNothing_data() {
        QTest::addColumn<double>("mpp");
        QTest::addColumn<Staining>("staining");
        QTest::newRow("H&E as stored") << 0.5 << Staining::HaematoxylinEosin;
        QTest::newRow("DAB enlarged") << 0.8 << Staining::HaematoxylinDab;
        QTest::newRow("H&E reduced") << 0.33 << Staining::HaematoxylinEosin;
    }

    void tilingChangesNothing() {
        QFETCH(double, mpp);
        QFETCH(Staining, staining);
        const test::ScratchFolder folder;
        const auto truth =
            phantom::writeCase({.seed = 3,
                                .stains = {staining == Staining::HaematoxylinDab ? "CD20" : "H&E"},
                                .sideMicrons = 600,
                                .mpp = mpp},
                               folder.path(), "p");
        const auto slide = openSlide(truth.sections.front().path);
        const SlideColours colours = measureColours(*slide, mpp, staining);
        const auto whole = test::detectAll({*slide, mpp, colours, 4096});
        const auto tiled = test::detectAll({*slide, mpp, colours, 202});
        QCOMPARE_GT(whole.size(), 300U);
        QCOMPARE(tiled.size(), whole.size());
        for (const Nucleus& one : whole) {
            const Nucleus& other = *std::ranges::min_element(
                tiled, {}, [&](const Nucleus& each) { return distance(each.centre, one.centre); });
            QCOMPARE_LT(distance(one.centre, other.centre), 0.01);
            VERIFY_NEAR(one.area, other.area, 0.01);
            VERIFY_NEAR(one.dabOfCell(), other.dabOfCell(), 0.001);
        }
    }

    void outlinesUniteWhicheverWayTheyTurn() {
        const std::vector<SlideOutline> outlines{{{0, 0}, {10, 0}, {10, 10}, {0, 10}},
                                                 {{5, 5}, {5, 2000}, {20, 5}}};
        const OutlineSet set(outlines);
        for (const SlidePoint point : {SlidePoint{1, 1}, {7, 7}, {6, 1000}})
            QVERIFY(set.contains(point));
        for (const SlidePoint point : {SlidePoint{-1, 5}, {15, 1000}, {5, -3}, {6, 3000}})
            QVERIFY(!set.contains(point));
        QVERIFY(set.touches({-100, 500, 106, 10}));
        QVERIFY(!set.touches({-100, 500, 50, 10}));
        QVERIFY(OutlineSet({}).contains({1e9, -4}));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::NucleiTest)
#include "nuclei_test.moc"
