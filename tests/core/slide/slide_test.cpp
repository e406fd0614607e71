#include "core/slide/display_colour.h"
#include "core/slide/slide.h"
#include "tests/core/slide/test_images.h"
#include "tests/support/checks.h"

#include <QColorSpace>

namespace stainscope {

class SlideTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;

    std::shared_ptr<Slide> slideOf(const cv::Mat& rgb, int levelCount, const char* name = "a.tif") {
        test::writeTiff(folder_ / name, {rgb},
                        {.compression = COMPRESSION_PACKBITS, .levelCount = levelCount});
        return openSlide(folder_ / name);
    }

private Q_SLOTS:
    void wholePixelsAreCopied() {
        const cv::Mat rgb = test::mottled(400, 300);
        const QImage patch = readRgb(*slideOf(rgb, 2), {100, 50, 224, 224}, {224, 224});
        QCOMPARE(patch.format(), QImage::Format_RGB888);
        QCOMPARE(test::largestDifference(patch, rgb({100, 50, 224, 224})), 0);
    }

    void aSpotLandsWhereItShouldAtEveryScale() {
        const cv::Point2d spot(500, 420);
        cv::Mat3b rgb(900, 1001);
        rgb.forEach([&](cv::Vec3b& pixel, const int* at) {
            const double away = cv::norm(cv::Point2d(at[1] + 0.5, at[0] + 0.5) - spot) / 14;
            pixel = cv::Vec3b::all(cv::saturate_cast<uchar>(20 + 200 * std::exp(-away * away)));
        });
        for (const int levelCount : {1, 4})
            for (const int side : {20, 47, 100, 201, 450}) {
                const SlideRect area{390.3, 330.7, 201.4, 201.4};
                cv::Mat grey;
                cv::extractChannel(asMat(readRgb(*slideOf(rgb, levelCount), area, {side, side})),
                                   grey, 1);
                const cv::Moments moments = cv::moments(grey - 20);
                const double step = area.width / side;
                VERIFY_NEAR(area.x + (moments.m10 / moments.m00 + 0.5) * step, spot.x, 0.1);
                VERIFY_NEAR(area.y + (moments.m01 / moments.m00 + 0.5) * step, spot.y, 0.1);
            }
    }

    void fineStripesDoNotAlias() {
        cv::Mat3b rgb(600, 600);
        rgb.forEach(
            [](cv::Vec3b& pixel, const int* at) { pixel = cv::Vec3b::all(at[1] % 2 * 200); });
        const auto slide = slideOf(rgb, 1);
        for (const int side : {224, 130, 50}) {
            const QImage image = readRgb(*slide, {10.4, 0, 500, 500}, {side, side});
            const cv::Mat even(side - 4, side - 4, CV_8UC3, cv::Scalar::all(100));
            QCOMPARE_LE(test::largestDifference(image.copy(2, 2, side - 4, side - 4), even), 4);
        }
    }

    void beyondTheEdgeIsWhiteWithNoHalo() {
        const auto slide = slideOf(cv::Mat(100, 100, CV_8UC3, cv::Scalar(90, 60, 30)), 1);
        for (const int side : {10, 100, 200}) {
            const QImage image = readRgb(*slide, {50, 0, 100, 100}, {side, side});
            QCOMPARE(image.pixel(side / 2 - 1, 0), qRgb(90, 60, 30));
            QCOMPARE(image.pixel(side / 2, 0), qRgb(255, 255, 255));
        }
        QCOMPARE(readRgb(*slide, {-1e12, 0, 9, 9}, {3, 3}).pixel(1, 1), qRgb(255, 255, 255));
    }

    void fingerprintsTellBlankSlidesApartByAnyCorner() {
        cv::Mat rgb(2000, 2000, CV_8UC3, cv::Scalar::all(255));
        const std::string blank = fingerprint(*slideOf(rgb, 1));
        QCOMPARE(fingerprint(*slideOf(rgb, 1, "renamed.tif")), blank);
        test::mottled(30, 30, 1).copyTo(rgb({1950, 10, 30, 30}));
        const std::string one = fingerprint(*slideOf(rgb, 1));
        test::mottled(30, 30, 2).copyTo(rgb({1950, 10, 30, 30}));
        QVERIFY(one != blank && one != fingerprint(*slideOf(rgb, 1)));
    }

    void anSvsKeepsItsFingerprintWhenAnonymised() {
        const auto fingerprintOf = [&](std::uint64_t seed, const char* description) {
            test::writeTiff(folder_ / "a.svs", {test::mottled(300, 300, seed)},
                            {.compression = COMPRESSION_JPEG, .description = description});
            return fingerprint(*openSlide(folder_ / "a.svs"));
        };
        QCOMPARE(fingerprintOf(1, "Aperio|Filename = P-0042"), fingerprintOf(1, "Aperio"));
        QVERIFY(fingerprintOf(1, "Aperio") != fingerprintOf(2, "Aperio"));
    }

    void displayColourConvertsAndKeepsTransparency() {
        QImage tile(2, 1, QImage::Format_ARGB32_Premultiplied);
        tile.setPixel(0, 0, qRgb(180, 90, 140));
        tile.setPixel(1, 0, 0);
        const QColorSpace scanner(QColorSpace::AdobeRgb);
        const QImage shown = DisplayColour(scanner.iccProfile()).toSrgb(tile);
        const QRgb expected =
            scanner.transformationToColorSpace(QColorSpace::SRgb).map(tile.pixel(0, 0));
        QCOMPARE_GT(qRed(expected), 195);
        for (const int shift : {0, 8, 16})
            VERIFY_NEAR(shown.pixel(0, 0) >> shift & 255, expected >> shift & 255, 1);
        QCOMPARE(shown.pixel(1, 0), 0U);
        QCOMPARE(shown.format(), tile.format());
        QCOMPARE(DisplayColour("not a profile").toSrgb(tile), tile);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::SlideTest)
#include "slide_test.moc"
