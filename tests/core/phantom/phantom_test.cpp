#include "core/io/files.h"
#include "core/phantom/infiltrate.h"
#include "core/phantom/phantom.h"
#include "core/slide/slide.h"
#include "tests/support/checks.h"

#include <opencv2/core.hpp>

#include <algorithm>
#include <stop_token>

namespace stainscope::phantom {
namespace {

/// How dark a square of `side` pixels is, from 0 to 255.
double darkness(const Slide& slide, SlidePoint centre, double side) {
    const SlideRect area{centre.x - side / 2, centre.y - side / 2, side, side};
    return 255 - qGray(readRgb(slide, area, {1, 1}).pixel(0, 0));
}

double shareIn(const Infiltrate& infiltrate, const std::vector<Focus>& foci) {
    const auto inside = std::ranges::count_if(infiltrate.cells, [&](const ImmuneCell& cell) {
        return std::ranges::any_of(foci, [&](const Focus& focus) {
            return distance(cell.centre, focus.centre) < focus.radiusMicrons;
        });
    });
    return static_cast<double>(inside) / static_cast<double>(infiltrate.cells.size());
}

} // namespace

class PhantomTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;

private Q_SLOTS:
    void writesMarkedPyramids() {
        const auto truth = writeCase({.stains = {"H&E", "CD21"}, .sideMicrons = 300, .mpp = 0.5},
                                     folder_.path(), "a");
        QCOMPARE(truth.sections[1].path, folder_ / "a_CD21.tif");
        const SlideInfo info = openSlide(truth.sections[1].path)->info();
        QVERIFY(info.synthetic);
        QCOMPARE(info.levels.size(), 3);
        QCOMPARE(info.levels[0].width, 600);
        VERIFY_NEAR(info.mpp.value_or(0), 0.5, 1e-6);
    }

    void theSeedDecidesThePixels() {
        const auto bytes = [&](std::uint64_t seed) {
            const CaseSpec spec{.seed = seed, .stains = {"CD3"}, .sideMicrons = 400};
            return readFile(writeCase(spec, folder_.path(), "b").sections[0].path);
        };
        QVERIFY(bytes(1) == bytes(1));
        QVERIFY(bytes(1) != bytes(2));
    }

    void trueTransformsLeadToTheSameTissue_data() {
        QTest::addColumn<bool>("loose");
        QTest::newRow("whole") << false;
        QTest::newRow("loose fragment") << true;
    }

    void trueTransformsLeadToTheSameTissue() {
        QFETCH(bool, loose);
        const CaseSpec spec{.seed = 3, .stains = {"H&E", "H&E"}, .mpp = 2, .looseFragment = loose};
        const auto first =
            writeCase({.seed = 3, .stains = {"H&E"}, .mpp = 2, .looseFragment = loose},
                      folder_.path(), "first");
        const auto second = writeCase(spec, folder_.path(), "second").sections[1];
        const auto fixed = openSlide(first.sections[0].path);
        const auto moving = openSlide(second.path);
        std::vector<double> onFixed;
        std::vector<double> onMoving;
        for (int y = 10; y < 600; y += 15) {
            for (int x = 10; x < 600; x += 15) {
                const SlidePoint point{1.0 * x, 1.0 * y};
                const auto [caseX, caseY] = second.toCase(point);
                onMoving.push_back(darkness(*moving, point, 10));
                onFixed.push_back(darkness(*fixed, {caseX / 2, caseY / 2}, 10));
            }
        }
        const cv::Mat a = cv::Mat(onFixed) - cv::mean(onFixed);
        const cv::Mat b = cv::Mat(onMoving) - cv::mean(onMoving);
        QCOMPARE_GT(a.dot(b) / (cv::norm(a) * cv::norm(b)), 0.95);
    }

    void bothClassesHaveAsManyCellsOfEachKind() {
        for (const Signal signal : {Signal::Foci, Signal::OneStain, Signal::Colocation}) {
            const CaseSpec negative{.seed = 4, .positive = false, .signal = signal};
            const CaseSpec positive{.seed = 4, .positive = true, .signal = signal};
            const Gland gland(negative);
            for (std::size_t section = 0; section < negative.stains.size(); ++section)
                QVERIFY(std::ranges::equal(infiltrateOf(negative, gland, section).cells,
                                           infiltrateOf(positive, gland, section).cells, {},
                                           &ImmuneCell::kind, &ImmuneCell::kind));
        }
    }

    void cellsGatherWhereTheSignalSays_data() {
        QTest::addColumn<Signal>("signal");
        QTest::addColumn<bool>("positive");
        // In the order H&E, CD3, CD20, CD138.
        QTest::addColumn<QString>("atTheFoci");
        QTest::newRow("foci +") << Signal::Foci << true << "1111";
        QTest::newRow("foci -") << Signal::Foci << false << "0000";
        QTest::newRow("one stain +") << Signal::OneStain << true << "0010";
        QTest::newRow("colocation +") << Signal::Colocation << true << "0110";
        QTest::newRow("colocation -") << Signal::Colocation << false << "0100";
    }

    void cellsGatherWhereTheSignalSays() {
        QFETCH(Signal, signal);
        QFETCH(bool, positive);
        const CaseSpec spec{.seed = 5, .positive = positive, .signal = signal};
        const Gland gland(spec);
        const auto foci = plantedFoci({.seed = 5, .positive = true}, gland);
        QString gathered;
        for (std::size_t section = 0; section < spec.stains.size(); ++section)
            gathered += shareIn(infiltrateOf(spec, gland, section), foci) > 0.45 ? "1" : "0";
        QTEST(gathered, "atTheFoci");
        QCOMPARE(plantedFoci(spec, gland).empty(), !positive);
        if (signal == Signal::Colocation)
            QCOMPARE(infiltrateOf(spec, gland, 2).clusters.size(), foci.size());
    }

    void hugeSlideHasTissueAndGlassAtEveryLevel() {
        writeHugeSlide(folder_ / "huge.tif", "H&E", 30'000, 0.25);
        const auto slide = openSlide(folder_ / "huge.tif");
        const auto& levels = slide->info().levels;
        QCOMPARE(levels.size(), 8);
        for (int level = 0; level < std::ssize(levels); ++level) {
            const auto grey = [&](int at) {
                const QImage pixels = slide->read(level, {at, at, 32, 32});
                return qGray(pixels.scaled(1, 1, {}, Qt::SmoothTransformation).pixel(0, 0));
            };
            QCOMPARE_GT(grey(0), 235);
            QCOMPARE_LT(grey(levels[level].width / 2), 225);
        }
    }

    void refusesWhatItCannotDraw() {
        VERIFY_ERROR(writeCase({.stains = {"Ki-67"}}, folder_.path(), "c"), "no stain \"Ki-67\"");
        VERIFY_ERROR(writeCase({.mpp = 0}, folder_.path(), "c"), "out of range");
    }

    void cancellingLeavesNoFile() {
        std::stop_source stop;
        const Progress progress([&](double, std::string_view) { stop.request_stop(); },
                                stop.get_token());
        QVERIFY_THROWS_EXCEPTION(Cancelled, writeCase({}, folder_ / "cancelled", "d", progress));
        QVERIFY(!exists(folder_ / "cancelled"));
    }
};

} // namespace stainscope::phantom

QTEST_GUILESS_MAIN(stainscope::phantom::PhantomTest)
#include "phantom_test.moc"
