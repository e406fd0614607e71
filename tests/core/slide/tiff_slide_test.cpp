#include "core/slide/readers/vendor_slide.h"
#include "core/slide/slide.h"
#include "tests/core/slide/test_images.h"
#include "tests/support/checks.h"

#include <future>

namespace stainscope {

class TiffSlideTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    const std::filesystem::path path_ = folder_ / "slide.tif";
    const cv::Mat rgb_ = test::mottled(640, 400);
    const test::TiffForm jpeg_{.compression = COMPRESSION_JPEG, .photometric = PHOTOMETRIC_YCBCR};

    static std::string omeXml(std::string_view attributes) {
        return std::format(R"(<?xml version="1.0" encoding="UTF-8"?><OME><Image><Pixels )"
                           R"(DimensionOrder="XYZCT" {}/></Image></OME>)",
                           attributes);
    }

    std::shared_ptr<Slide> written(const test::TiffForm& form) const {
        test::writeTiff(path_, {rgb_}, form);
        return openSlide(path_);
    }

private Q_SLOTS:
    void pixelsEqualOpenSlides() {
        const test::TiffForm aperio{.compression = COMPRESSION_JPEG,
                                    .description = "Aperio Image Library|AppMag = 20|MPP = 0.4990"};
        for (const test::TiffForm& form : {jpeg_, aperio, test::TiffForm()}) {
            const auto ours = written(form);
            const auto theirs = openVendorSlide(path_);
            QCOMPARE(ours->info().format, theirs->info().format);
            QCOMPARE(ours->info().mpp, theirs->info().mpp);
            QCOMPARE(ours->info().levels.size(), 3U);
            for (int level = 0; level < 3; ++level)
                for (const QRect area : {QRect(0, 0, 128, 128), QRect(-20, 37, 700, 400)})
                    QCOMPARE(ours->read(level, area), theirs->read(level, area));
            QCOMPARE(fingerprint(*ours), fingerprint(*theirs));
        }
    }

    void omeTiffReadsInEveryArrangement() {
        const std::string xml = omeXml(R"(SizeC="3" PhysicalSizeX="250" PhysicalSizeXUnit="nm")");
        cv::Mat half;
        cv::resize(rgb_, half, {}, 0.5, 0.5, cv::INTER_AREA);
        for (const int compression : {COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ZSTD})
            for (const bool planar : {false, true})
                for (const int tileSide : {0, 128}) {
                    const auto slide = written({.compression = compression,
                                                .tileSide = tileSide,
                                                .planar = planar,
                                                .subImages = true,
                                                .description = xml});
                    QCOMPARE(slide->info().format, "OME-TIFF");
                    QCOMPARE(slide->info().mpp, 0.25);
                    QCOMPARE(slide->info().levels.size(), 3U);
                    QCOMPARE(test::largestDifference(test::wholeLevel(*slide, 0), rgb_), 0);
                    QCOMPARE(test::largestDifference(test::wholeLevel(*slide, 1), half), 0);
                }
    }

    void omeChannelsMayBeSeparateImages() {
        std::vector<cv::Mat> planes;
        cv::split(rgb_, planes);
        for (cv::Mat& plane : planes)
            plane.convertTo(plane, CV_16U, 4095.0 / 255);
        test::TiffForm form{.photometric = PHOTOMETRIC_MINISBLACK,
                            .subImages = true,
                            .description = omeXml(R"(SizeC="3" SignificantBits="12")")};
        test::writeTiff(path_, planes, form);
        QCOMPARE(test::largestDifference(test::wholeLevel(*openSlide(path_), 0), rgb_), 0);

        form.description = omeXml(R"(SizeC="7")");
        test::writeTiff(path_, planes, form);
        VERIFY_ERROR(openSlide(path_), "slide.tif: it has 7 channels");
    }

    void transparencyIsPremultiplied() {
        test::writeTiff(path_, {cv::Mat(200, 200, CV_8UC4, cv::Scalar(200, 100, 0, 51))});
        const QImage image = openSlide(path_)->read(0, {199, 0, 2, 1});
        QCOMPARE(asMat(image).at<QRgb>(0, 0), qRgba(40, 20, 0, 51));
        QCOMPARE(asMat(image).at<QRgb>(0, 1), 0U);
    }

    void roundedLevelSizesGiveWholeDownsamples() {
        test::writeTiff(path_, {test::mottled(643, 403)});
        QCOMPARE(openSlide(path_)->info().levels[2].downsample, 4.0);
        QCOMPARE(openVendorSlide(path_)->info().levels[2].downsample, 4.0);
    }

    void scaleIsRangeChecked() {
        VERIFY_NEAR(*written({.dpi = 50'800})->info().mpp, 0.5, 1e-9);
        for (const double dpi : {72, 96, 300, 600, 1200}) {
            const SlideInfo info = written({.dpi = dpi})->info();
            QVERIFY(!info.mpp && info.mppSource.starts_with(std::format("{} dpi", dpi)));
        }
        const SlideInfo info = written({.description = "Aperio|MPP = 1000"})->info();
        QVERIFY(!info.mpp && info.mppSource.contains("1000"));
    }

    void phantomFilesAreSynthetic() {
        QVERIFY(written({.description = "Stainscope synthetic phantom, CD3"})->info().synthetic);
        QVERIFY(!written({})->info().synthetic);
    }

    void damageStaysInItsTileOnEveryThread() {
        const QRect intact(0, 0, 128, 300);
        const QImage expected = written(jpeg_)->read(0, intact);
        test::damageTile(path_, 0, 130, 0);
        for (const auto& slide : {openSlide(path_), openVendorSlide(path_)}) {
            const auto readBoth = [&] {
                bool isRight = true;
                for (int round = 0; round < 10; ++round)
                    isRight &= test::errorOf([&] {
                                   (void)slide->read(0, {100, 10, 50, 50});
                               }).contains("slide.tif is damaged near pixel") &&
                               slide->read(0, intact) == expected;
                return isRight;
            };
            auto other = std::async(std::launch::async, readBoth);
            QVERIFY(readBoth() && other.get());
        }
    }

    void missingTilesAreTransparentOrRebuilt() {
        QCOMPARE(written({.sparseBelow = 400})->read(1, {0, 0, 9, 9}).pixel(0, 0), 0U);
        const QImage complete = test::wholeLevel(*written({}), 2);
        QCOMPARE(test::wholeLevel(*written({.description = "Aperio", .sparseBelow = 400}), 2),
                 complete);
    }

    void aTruncatedFileIsRefused() {
        for (const int tileSide : {0, 128}) {
            test::writeTiff(path_, {rgb_}, {.tileSide = tileSide});
            test::truncate(path_);
            VERIFY_ERROR(openSlide(path_), "slide.tif: it is truncated");
        }
    }

    void aLargeFileWithoutPyramidGetsLevels() {
        const cv::Mat rgb = test::mottled(9600, 160);
        test::writeTiff(path_, {rgb}, {.compression = COMPRESSION_NONE, .levelCount = 1});
        const auto slide = openSlide(path_);
        QCOMPARE(slide->info().levels.back().downsample, 16.0);
        cv::Mat reduced;
        cv::resize(rgb, reduced, {600, 10}, 0, 0, cv::INTER_AREA);
        QCOMPARE_LE(test::largestDifference(test::wholeLevel(*slide, 2), reduced), 1);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::TiffSlideTest)
#include "tiff_slide_test.moc"
