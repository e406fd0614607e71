#include "core/slide/tile_loader.h"
#include "tests/support/checks.h"
#include "tests/support/drawn_slide.h"

#include <QColorSpace>
#include <QSemaphore>

#include <atomic>

namespace stainscope {

class TilesTest : public QObject {
    Q_OBJECT

    static constexpr qsizetype tileBytes = tileSide * tileSide * 4;

    static std::shared_ptr<TileSource> sourceOf(const std::shared_ptr<test::DrawnSlide>& slide) {
        return std::make_shared<TileSource>(slide, std::make_shared<TileCache>(64 * tileBytes));
    }
    static std::shared_ptr<test::DrawnSlide> blank(const std::vector<double>& downsamples = {1}) {
        return std::make_shared<test::DrawnSlide>(QSize(16'000, 8'000), downsamples);
    }

private Q_SLOTS:
    void fillsTheGapsBetweenStoredLevels() {
        const auto source = sourceOf(blank({1, 4.00015, 16.001}));
        std::vector<double> downsamples;
        for (const TileLevel& level : source->levels())
            downsamples.push_back(level.downsample);
        QCOMPARE(downsamples, std::vector({1., 2., 4.00015, 8.0003, 16.001, 32.002, 64.004}));
        QCOMPARE(source->levels()[2].stored, 1);
        QCOMPARE(source->levels().back().tiles, QRect(0, 0, 1, 1));
        QCOMPARE(source->levelFor(4), 2);
        QCOMPARE(source->levelFor(0.1), 0);
    }

    void madeLevelsKeepThingsInPlace() {
        const auto source = sourceOf(std::make_shared<test::DrawnSlide>(
            QSize(1000, 600), std::vector{1.},
            [](QPainter& painter) { painter.fillRect(800, 400, 4, 4, Qt::red); }));
        const auto tile = source->load({2, 0, 0});
        QCOMPARE(tile->pixels.pixel(200, 100), qRgb(255, 0, 0));
        QCOMPARE(tile->pixels.pixel(199, 100), qRgb(255, 255, 255));
        QCOMPARE(qAlpha(tile->pixels.pixel(100, 151)), 0);
        QVERIFY(!tile->isOpaque);
    }

    void asksOnlyForTilesWithinTheBounds() {
        const auto slide = blank();
        slide->facts.bounds = {1024, 512, 512, 256};
        QCOMPARE(sourceOf(slide)->tilesIn(0, {-1e12, -1e12, 2e12, 2e12}), QRect(4, 2, 2, 1));
    }

    void cacheKeepsItsBoundAndTheTilesInUse() {
        const auto cache = std::make_shared<TileCache>(4 * tileBytes);
        TileSource source(blank(), cache);
        for (int column = 0; column < 20; ++column) {
            source.load({0, column, 0});
            QVERIFY(source.cached({0, 0, 0}));
            QCOMPARE_LE(cache->bytes(), 4 * tileBytes);
        }
        QVERIFY(!source.cached({0, 1, 0}));
        QVERIFY(!TileSource(blank(), cache).cached({0, 0, 0}));
    }

    void damageIsMarkedAndCountedOnce() {
        const auto slide = blank();
        slide->beforeRead = [](int, const QRect& area) {
            if (area.contains(300, 10))
                throw Error("Damaged.");
        };
        const auto source = sourceOf(slide);
        QCOMPARE_NE(source->load({0, 1, 0})->pixels.pixel(5, 5), qRgb(255, 255, 255));
        const QImage halved = source->load({1, 0, 0})->pixels;
        QCOMPARE_NE(halved.pixel(200, 5), qRgb(255, 255, 255));
        QCOMPARE(halved.pixel(5, 5), qRgb(255, 255, 255));
        QCOMPARE(source->damagedTileCount(), 1U);
    }

    void tilesAreInDisplayColours() {
        const auto slide = std::make_shared<test::DrawnSlide>(
            QSize(256, 256), std::vector{1.},
            [](QPainter& painter) { painter.fillRect(0, 0, 256, 256, QColor(128, 128, 128)); });
        slide->facts.iccProfile = QColorSpace(QColorSpace::SRgbLinear).iccProfile();
        VERIFY_NEAR(qRed(sourceOf(slide)->load({0, 0, 0})->pixels.pixel(9, 9)), 188, 2);
    }

    void loaderGoesByRankAndDropsStaleRequests() {
        QSemaphore entered;
        QSemaphore gate;
        std::vector<int> columns;
        const auto slide = blank();
        slide->beforeRead = [&](int, const QRect& area) {
            columns.push_back(area.x() / tileSide);
            entered.release();
            gate.acquire();
        };
        const auto source = sourceOf(slide);
        std::atomic<int> loaded = 0;
        TileLoader loader(1, [&] { ++loaded; });
        loader.want({{source, {0, 1, 0}, 2}, {source, {0, 0, 0}, 1}});
        entered.acquire();
        loader.want({{source, {0, 7, 0}, 9}, {source, {0, 0, 0}, 0}, {source, {0, 8, 0}, 3}});
        gate.release(10);
        QTRY_COMPARE(loaded.load(), 3);
        QCOMPARE(columns, std::vector({0, 8, 7}));
    }

    void loaderGivesUpALongTileThatIsNoLongerWanted() {
        QSemaphore entered;
        QSemaphore gate;
        std::atomic<int> reads = 0;
        const auto slide = blank();
        slide->beforeRead = [&](int, const QRect&) {
            ++reads;
            entered.release();
            gate.acquire();
        };
        const auto source = sourceOf(slide);
        std::atomic<int> loaded = 0;
        TileLoader loader(1, [&] { ++loaded; });
        loader.want({{source, {6, 0, 0}}});
        entered.acquire();
        loader.want({{source, {0, 9, 9}}});
        gate.release(10'000);
        QTRY_COMPARE(loaded.load(), 1);
        QCOMPARE(reads.load(), 2);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::TilesTest)
#include "tiles_test.moc"
