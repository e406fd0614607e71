#include "core/slide/label_images.h"
#include "core/slide/readers/vendor_slide.h"
#include "core/slide/slide.h"
#include "tests/core/slide/test_images.h"
#include "tests/support/checks.h"

#include <set>

namespace stainscope {

class RealDataTest : public QObject {
    Q_OBJECT

    const std::filesystem::path slides_ = test::dataFolder() / "slides";

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_TEST_DATA(); }

    void everyVendorFileOpens() {
        std::set<std::string> fingerprints;
        for (const auto& entry : std::filesystem::directory_iterator(slides_)) {
            if (entry.is_directory())
                continue;
            QVERIFY(looksLikeSlide(entry));
            const auto slide = openSlide(entry);
            QVERIFY(!slide->read(0, {0, 0, 40, 40}).isNull());
            QVERIFY(fingerprints.insert(fingerprint(*slide)).second);
        }
        QCOMPARE(fingerprints.size(), 6U);
    }

    void scalesAreStatedOrRefused() {
        QCOMPARE(openSlide(slides_ / "cmu-1-small-region.svs")->info().mpp, 0.499);
        QVERIFY(!openSlide(slides_ / "tcga-cr-7395-01a-01-ts1.svs")->info().mpp);
        QVERIFY(openSlide(slides_ / "boxes.tiff")->info().mppSource.starts_with("72 dpi"));
    }

    void labelAndMacroImagesAreReadOnRequest() {
        const auto images = readLabelImages(slides_ / "cmu-1-small-region.svs");
        QCOMPARE(images.size(), 2U);
        QCOMPARE(images[0].size(), QSize(387, 463));
        QCOMPARE(qAlpha(images[1].pixel(0, 0)), 255);
        QVERIFY(readLabelImages(slides_ / "boxes.tiff").empty());
    }

    void aperioPixelsEqualOpenSlides() {
        const std::filesystem::path path = slides_ / "cmu-1-small-region.svs";
        QCOMPARE(test::wholeLevel(*openSlide(path), 0),
                 test::wholeLevel(*openVendorSlide(path), 0));
    }

    void unsupportedFilesAreNamedWithTheCause() {
        VERIFY_ERROR(openSlide(slides_ / "unsupported/small_dicom.dcm"), "small_dicom.dcm: ");
        VERIFY_ERROR(openSlide(slides_ / "unsupported/vsi-ets-test-jpg2k.vsi"),
                     "jpg2k.vsi: the .vsi format is not supported");
    }

    void truncatedVendorFilesAreRefused() {
        const test::ScratchFolder folder;
        for (const char* name :
             {"cmu-1-small-region.svs", "1065626.svs", "test3-DAPI-2-(387).ndpi"}) {
            writeFile(folder / name, readFile(slides_ / name));
            test::truncate(folder / name);
            VERIFY_ERROR(openSlide(folder / name), "truncated");
        }
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::RealDataTest)
#include "real_data_test.moc"
