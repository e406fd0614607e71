#include "core/base/geometry.h"
#include "tests/support/checks.h"

namespace stainscope {

class GeometryTest : public QObject {
    Q_OBJECT

    static constexpr Affine<SlideSpace, CaseSpace> mirrored{0.3, 0.4, 10, 0.4, -0.3, -20};

private Q_SLOTS:
    void inverseUndoesTheTransform() {
        const SlidePoint point{123, -45};
        VERIFY_NEAR(distance(mirrored.inverse()(mirrored(point)), point), 0, 1e-10);
    }

    void thenAppliesTheFirstTransformFirst() {
        const Affine<CaseSpace, ScreenSpace> view{2, 1, 5, 0, 3, 7};
        const SlidePoint point{8, 9};
        VERIFY_NEAR(distance(mirrored.then(view)(point), view(mirrored(point))), 0, 1e-10);
    }

    void scaleIgnoresMirroring() {
        QCOMPARE_LT(mirrored.determinant(), 0);
        VERIFY_NEAR(mirrored.scale(), 0.5, 1e-12);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::GeometryTest)
#include "geometry_test.moc"
