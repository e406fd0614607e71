#include "core/slide/slide.h"
#include "tests/core/slide/test_images.h"
#include "tests/support/checks.h"

#include <QColorSpace>

namespace stainscope {

class PictureSlideTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    const cv::Mat rgb_ = test::mottled(300, 200);

    std::filesystem::path saved(const QImage& image, const std::string& name) const {
        image.save(toQString(folder_ / name), nullptr, name.ends_with("jpg") ? 98 : -1);
        return folder_ / name;
    }

    QImage reread(const QImage& image, const std::string& name) const {
        return test::wholeLevel(*openSlide(saved(image, name)), 0);
    }

private Q_SLOTS:
    void everyFormatGivesItsPixels() {
        QCOMPARE(test::largestDifference(reread(test::toImage(rgb_), "µ.png"), rgb_), 0);
        QCOMPARE(test::largestDifference(reread(test::toImage(rgb_), "a.tif"), rgb_), 0);
        QCOMPARE_LE(test::largestDifference(reread(test::toImage(rgb_), "a.jpg"), rgb_), 8);
    }

    void contentDecidesTheFormat() {
        std::filesystem::rename(saved(test::toImage(rgb_), "a.png"), folder_ / "b.jpg");
        QCOMPARE(openSlide(folder_ / "b.jpg")->info().format, "PNG");
    }

    void alphaGreyAndDeepSamplesAreHonoured() {
        QImage clear(4, 4, QImage::Format_ARGB32);
        clear.fill(qRgba(0, 0, 0, 51));
        QCOMPARE(readRgb(*openSlide(saved(clear, "a.png")), {0, 0, 4, 4}, {2, 2}).pixel(0, 0),
                 qRgb(204, 204, 204));
        for (const std::uint16_t white : {4095, 65535}) {
            QImage deep(4, 4, QImage::Format_Grayscale16);
            std::fill_n(reinterpret_cast<std::uint16_t*>(deep.bits()), 16, white * 4 / 5);
            QCOMPARE(reread(deep, "a.png").pixel(1, 1), qRgb(204, 204, 204));
            QCOMPARE(reread(deep, "a.tif").pixel(1, 1), qRgb(204, 204, 204));
        }
    }

    void exifOrientationIsApplied() {
        using namespace std::string_literals;
        const std::filesystem::path path = saved(test::toImage(rgb_), "a.jpg");
        const std::string turnClockwise =
            "\xff\xe1\0\x22"
            "Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"s;
        writeFile(path, readFile(path).insert(2, turnClockwise));
        cv::Mat turned;
        cv::rotate(rgb_, turned, cv::ROTATE_90_CLOCKWISE);
        QCOMPARE_LE(test::largestDifference(test::wholeLevel(*openSlide(path), 0), turned), 8);
    }

    void largeImagesGetAPyramid() {
        const auto slide = openSlide(saved(test::toImage(test::mottled(1301, 301)), "a.jpg"));
        const SlideLevel coarsest = slide->info().levels.back();
        QCOMPARE(coarsest.width, 326);
        QCOMPARE(coarsest.downsample, 4.0);
        QCOMPARE(qAlpha(slide->read(2, {325, 75, 2, 1}).pixel(0, 0)), 255);
        QCOMPARE(qAlpha(slide->read(2, {325, 75, 2, 1}).pixel(1, 0)), 0);
    }

    void onlyAMicroscopesResolutionIsAScale() {
        QImage image = test::toImage(rgb_);
        for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
            image.setDotsPerMeterX(11'811);
            QVERIFY(!openSlide(saved(image, name))->info().mpp);
            image.setDotsPerMeterX(2'000'000);
            VERIFY_NEAR(openSlide(saved(image, name))->info().mpp.value_or(0), 0.5, 1e-4);
        }
    }

    void theProfileIsHandedOverAndNotApplied() {
        QImage image = test::toImage(rgb_);
        image.setColorSpace(QColorSpace::AdobeRgb);
        for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
            const auto slide = openSlide(saved(image, name));
            QCOMPARE(QColorSpace::fromIccProfile(slide->info().iccProfile), image.colorSpace());
            QCOMPARE_LE(test::largestDifference(test::wholeLevel(*slide, 0), rgb_), 8);
        }
    }

    void truncatedImagesAreRefused() {
        for (const std::string name : {"a.png", "a.jpg", "a.tif"}) {
            test::truncate(saved(test::toImage(rgb_), name));
            VERIFY_ERROR(openSlide(folder_ / name),
                         QString::fromStdString(name + ": it is truncated"));
        }
    }

    void anOversizedImageIsRefusedFromItsHeader() {
        const std::filesystem::path path = saved(test::toImage(rgb_), "a.jpg");
        std::string bytes = readFile(path);
        writeFile(path, bytes.replace(bytes.find("\xff\xc0") + 5, 4, 4, '\x7f'));
        VERIFY_ERROR(openSlide(path), "limit of 250 megapixels");
    }

    void otherFilesAreNamedWithTheCause() {
        VERIFY_ERROR(openSlide(folder_ / "none.svs"), "none.svs: there is no such file");
        VERIFY_ERROR(openSlide(folder_.path()), "folder");
        writeFile(folder_ / "empty.svs", "");
        VERIFY_ERROR(openSlide(folder_ / "empty.svs"), "empty.svs: the file is empty");
        writeFile(folder_ / "text.svs", "Some notes");
        VERIFY_ERROR(openSlide(folder_ / "text.svs"), "text.svs: it is not in a known");
        std::filesystem::rename(saved(test::toImage(rgb_), "a.jpg"), folder_ / "alone.mrxs");
        VERIFY_ERROR(openSlide(folder_ / "alone.mrxs"), "needs its folder");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::PictureSlideTest)
#include "picture_slide_test.moc"
