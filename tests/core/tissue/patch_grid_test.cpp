#include "core/tissue/patch_grid.h"
#include "tests/support/checks.h"

#include <array>

namespace stainscope {

class PatchGridTest : public QObject {
    Q_OBJECT

    static TissueMask filled(const SlideRect& area, Ground kind) {
        TissueMask mask{QImage(100, 100, QImage::Format_Grayscale8), area};
        mask.ground.fill(static_cast<uint>(kind));
        return mask;
    }

    static DrawnRegion box(double left, double right, bool isTissue) {
        return {{{left, 0}, {right, 0}, {right, 1000}, {left, 1000}}, isTissue};
    }

private Q_SLOTS:
    void aSmallImageIsUsedWhole() {
        const TissueMask mask = filled({0, 0, 896, 768}, Ground::Tissue);
        QCOMPARE(layPatches(mask, 112, 1).corners.size(), 48U);
        // The last row is 86% image.
        QCOMPARE(layPatches(mask, 112, 0.3).corners.size(), 56U);
    }

    void theGridStartsAtTheBounds() {
        const PatchGrid grid = layPatches(filled({500, 300, 400, 400}, Ground::Tissue), 100, 0.5);
        QCOMPARE(grid.patch(5), (SlideRect{600, 400, 100, 100}));
        QCOMPARE(grid.patchAt({600, 499.9}), 5U);
        QVERIFY(!grid.patchAt({499, 300}));
    }

    void glassGetsNoPatchAtAnyShare() {
        QVERIFY(layPatches(filled({0, 0, 1000, 1000}, Ground::Glass), 100, 0).corners.empty());
    }

    void sharesCountPartsOfMaskPixels() {
        const TissueMask mask = withDrawnRegions(filled({0, 0, 1000, 1000}, Ground::Glass),
                                                 std::array{box(0, 500, true)});
        VERIFY_NEAR(mask.tissueShare({497, 3, 4, 4}), 0.75, 1e-9);
        VERIFY_NEAR(mask.tissueShare({-100, 0, 200, 200}), 0.5, 1e-9);
    }

    void laterRegionsOverruleEarlierOnes() {
        const TissueMask mask =
            withDrawnRegions(filled({0, 0, 1000, 1000}, Ground::Tissue),
                             std::array{box(0, 600, false), box(400, 500, true)});
        VERIFY_NEAR(mask.tissueShare(mask.area), 0.5, 1e-9);
        QCOMPARE(Ground{*mask.ground.constBits()}, Ground::DrawnOut);
    }

    void drawingOverrulesInkButNotDamage() {
        const SlideRect area{0, 0, 1000, 1000};
        const std::array regions{box(0, 1000, true)};
        VERIFY_NEAR(withDrawnRegions(filled(area, Ground::Ink), regions).tissueShare(area), 1,
                    1e-9);
        QCOMPARE(withDrawnRegions(filled(area, Ground::Damaged), regions).tissueShare(area), 0.0);
    }

    void absurdGridsAreRefused() {
        const TissueMask mask = filled({0, 0, 100'000, 100'000}, Ground::Tissue);
        VERIFY_ERROR(layPatches(mask, 10, 0.3), "too small");
        VERIFY_ERROR(layPatches(mask, 0, 0.3), "too small");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::PatchGridTest)
#include "patch_grid_test.moc"
