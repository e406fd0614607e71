#include "core/slide/image_mat.h"
#include "core/tissue/patch_grid.h"
#include "tests/core/tissue/nucleus_trials.h"
#include "tests/support/checks.h"

namespace stainscope {

class RealDataTest : public QObject {
    Q_OBJECT

    static TissueMask maskOf(const std::filesystem::path& file, double mpp) {
        return findTissue(*openSlide(test::dataFolder() / file), mpp);
    }

    static double share(const TissueMask& mask, Ground kind) {
        return cv::mean(asMat(mask.ground) == static_cast<int>(kind))[0] / 255;
    }

private Q_SLOTS:
    void initTestCase() { SKIP_WITHOUT_TEST_DATA(); }

    void imagesWithoutGlassAreAllTissue() {
        QCOMPARE(share(maskOf("ucsb/images/breast01.jpg", 0.5), Ground::Tissue), 1.0);
        QCOMPARE(share(maskOf("colon/images/img10.png", 0.55), Ground::Tissue), 1.0);
        QCOMPARE(share(maskOf("ihc-cells/images/22_2.png", 0.25), Ground::Tissue), 1.0);
    }

    void aBlankImageHasNoTissue() {
        QCOMPARE(share(maskOf("colon/images/img76.png", 0.55), Ground::Glass), 1.0);
    }

    void airyLungKeepsItsPatches() {
        for (const auto& file :
             std::filesystem::directory_iterator(test::dataFolder() / "serial-sections/slides")) {
            const TissueMask mask = maskOf(file, 3.5);
            QCOMPARE_GT(share(mask, Ground::Tissue) + share(mask, Ground::Glass), 0.9999);
            QCOMPARE_GT(layPatches(mask, 64, 0.3).corners.size(), 135U);
        }
    }

    void paleAndBlackSectionsOfOneBlockAgree() {
        for (int stain = 1; stain <= 5; ++stain) {
            const TissueMask mask = maskOf(std::format("fragments/block_IHC{}.png", stain), 42);
            VERIFY_NEAR(share(mask, Ground::Tissue), 0.39, 0.03);
            QCOMPARE_GT(share(mask, Ground::Ink), 0.02);
            QCOMPARE(share(mask, Ground::CoverslipEdge) > 0.005, stain == 4);
        }
    }

    void scannerFillIsNotTakenForTheGlass() {
        VERIFY_NEAR(share(maskOf("slides/tcga-cr-7395-01a-01-ts1.svs", 0.5), Ground::Tissue), 0.64,
                    0.02);
    }

    void nucleiAreFoundOnTheHeldOutColonImages() {
        QCOMPARE_GE(test::scoreOnColon(2, 2).f1(), 0.7);
    }

    void theShareOfPositiveCellsIsNearThatOfTheMasks() {
        const test::IhcScore score = test::scoreOnAllIhc();
        VERIFY_NEAR(score.found.share(), score.masks.share(), 0.1);
        VERIFY_NEAR(score.found.all / score.masks.all, 1, 0.25);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::RealDataTest)
#include "real_data_test.moc"
