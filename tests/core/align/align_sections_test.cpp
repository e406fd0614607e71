#include "core/slide/image_mat.h"
#include "tests/core/align/trials.h"
#include "tests/support/checks.h"

#include <opencv2/imgproc.hpp>

namespace stainscope {

using namespace test;

class AlignSectionsTest : public QObject {
    Q_OBJECT

    static constexpr double mpp = 3;

    ScratchFolder folder_;
    phantom::CaseTruth whole_ = phantomCase(101, false);
    phantom::CaseTruth broken_ = phantomCase(102, true);
    Specimen reference_{whole_.sections[0].path};
    Specimen moving_{whole_.sections[1].path};

    phantom::CaseTruth phantomCase(std::uint64_t seed, bool looseFragment) {
        return phantom::writeCase({.seed = seed,
                                   .positive = true,
                                   .stains = {"H&E", "CD20"},
                                   .sideMicrons = 1500,
                                   .mpp = mpp,
                                   .looseFragment = looseFragment},
                                  folder_.path(), std::to_string(seed));
    }

    Specimen specimenOf(const QImage& image, const std::string& name) {
        saveImage(image, folder_ / (name + ".png"));
        return Specimen(folder_ / (name + ".png"), mpp);
    }

    /// No angle suits it better than another.
    Specimen disc() {
        QImage image(400, 400, QImage::Format_RGB32);
        image.fill(Qt::white);
        QPainter painter(&image);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        painter.setBrush(QColor(200, 130, 190));
        painter.drawEllipse(QPointF(200, 200), 150, 150);
        return specimenOf(image, "disc");
    }

    static CasePoint inCase(SlidePoint onReference) {
        return {onReference.x * mpp, onReference.y * mpp};
    }

    static double gapOf(const Alignment& alignment, const LandmarkPair& pair) {
        return distance(alignment.toCase(pair.onMoving), inCase(pair.onReference));
    }

    /// The worst over the reference's tissue, in micrometres.
    double worstError(const Alignment& alignment, const auto& truePlace) const {
        double worst = 0;
        for (const SlidePoint point : reference_.tissuePoints(20))
            worst = std::max(worst, gapOf(alignment, {point, truePlace(point)}));
        return worst;
    }

private Q_SLOTS:
    void recoversThePhantomsWarp() {
        const Alignment alignment = alignSections(reference_, moving_);
        QCOMPARE(alignment.doubt(), "");
        QCOMPARE_LT(quantileOf(errorsOnPhantom(alignment, moving_, whole_.sections[1]), 1), 15);
        QCOMPARE_GT(alignment.errorMicrons(), 0);
        QCOMPARE_LT(alignment.errorMicrons(), 15);
        QCOMPARE(alignSections(reference_, moving_).toBytes(), alignment.toBytes());
        for (const CasePoint point : {CasePoint{700, 800}, {0, 0}, {-1e5, 3e4}})
            VERIFY_NEAR(distance(alignment.toCase(alignment.toSlide(point)), point), 0, 1e-3);
    }

    void followsALooseFragment() {
        const Specimen reference(broken_.sections[0].path);
        const Specimen moving(broken_.sections[1].path);
        const Alignment alignment =
            Alignment::fromBytes(alignSections(reference, moving).toBytes());
        QCOMPARE(alignment.doubt(), "");
        QCOMPARE_LT(quantileOf(errorsOnPhantom(alignment, moving, broken_.sections[1]), 1), 30);
        for (const SlidePoint point : moving.tissuePoints(20)) {
            const CasePoint place = alignment.toCase(point);
            VERIFY_NEAR(distance(alignment.toSlide(place), point), 0, 1e-3);
            VERIFY_NEAR(distance(alignment.rigidNear(place)(point), place), 0, 2);
        }
        // A pane's corner never jumps on its way across the fragments and off the slide.
        const auto corner = [&](double along) {
            const CasePoint centre{along, along};
            return alignment.rigidNear(centre).inverse()(centre + CasePoint{100, 100});
        };
        for (int step = -2000; step < 8000; ++step)
            QCOMPARE_LT(distance(corner(step / 4.0), corner((step + 1) / 4.0)), 5);
        VERIFY_NEAR(alignment.rigidNear({-1e6, 1e6}).scale(), mpp, 1e-5);
    }

    void followsAPieceThatToreOff() {
        const QImage source = reference_.image();
        const int half = source.width() / 2;
        QImage torn(source.size() * 1.7, QImage::Format_RGB32);
        torn.fill(source.pixel(2, 2));
        const QTransform turn = QTransform().translate(750, 100).rotate(70).translate(-half, 0);
        QPainter painter(&torn);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.drawImage(0, 0, source, 0, 0, half, -1);
        painter.setTransform(turn);
        painter.drawImage(half, 0, source, half, 0);
        const Alignment alignment = alignSections(reference_, specimenOf(torn, "torn"));
        QCOMPARE(alignment.doubt(), "");
        QCOMPARE_LT(worstError(alignment,
                               [&](SlidePoint point) {
                                   const QPointF moved = turn.map(QPointF(point.x, point.y));
                                   return point.x < half ? point : SlidePoint{moved.x(), moved.y()};
                               }),
                    15);
    }

    void straightensABentSection() {
        const QImage source = reference_.image();
        const auto sag = [&](double x) { return 18 * std::cos(6 * x / source.width()); };
        cv::Mat2f places(source.height(), source.width());
        for (int y = 0; y < places.rows; ++y)
            for (int x = 0; x < places.cols; ++x)
                places(y, x) = cv::Vec2d(x, y - sag(x + 0.5));
        QImage bent(source.size(), source.format());
        cv::remap(asMat(source), asWritableMat(bent), places, {}, cv::INTER_LINEAR,
                  cv::BORDER_REPLICATE);
        const Alignment alignment = alignSections(reference_, specimenOf(bent, "bent"));
        QCOMPARE(alignment.doubt(), "");
        QCOMPARE_LT(
            worstError(alignment,
                       [&](SlidePoint point) { return point + SlidePoint{0, sag(point.x)}; }),
            15);
    }

    void findsAScaleThatNobodyStated() {
        const auto turn = saveTurned(reference_, 118, true, 0.6, folder_ / "small.png");
        const Alignment alignment = alignSections(reference_, Specimen(folder_ / "small.png"));
        QCOMPARE(alignment.doubt(), "");
        QCOMPARE_LT(worstError(alignment, turn), 15);
        const auto pane = alignment.rigidNear({750, 750});
        QCOMPARE_LT(pane.determinant(), 0);
        VERIFY_NEAR(pane.scale(), mpp / 0.6, 0.05);
    }

    void doubtsUnrelatedSlides() {
        const Specimen other(phantomCase(103, false).sections[1].path);
        QVERIFY(alignSections(reference_, other).doubt().contains("too little structure"));
        QVERIFY(alignSections(disc(), disc()).doubt().contains("too little structure"));
    }

    void doubtsBareGlass() {
        QImage glass(300, 200, QImage::Format_RGB32);
        glass.fill(Qt::white);
        const Alignment alignment = alignSections(reference_, specimenOf(glass, "glass"));
        QVERIFY(alignment.doubt().contains("No tissue"));
        QCOMPARE(alignment.toCase({10, 20}), inCase({10, 20}));
    }

    void oneLandmarkChoosesAmongSectionsOnOneSlide() {
        const QImage source = reference_.image();
        QImage twice(source.width() * 2, source.height(), QImage::Format_RGB32);
        QPainter painter(&twice);
        painter.drawImage(0, 0, source);
        painter.drawImage(source.width(), 0, source);
        const Specimen moving = specimenOf(twice, "twice");
        for (const SlidePoint shift : {SlidePoint{}, {1.0 * source.width(), 0}}) {
            const SlidePoint spot{230, 270};
            const Alignment alignment =
                alignSections(reference_, moving, std::array{LandmarkPair{spot, spot + shift}});
            QCOMPARE(alignment.doubt(), "");
            for (const SlidePoint point : reference_.tissuePoints(10))
                VERIFY_NEAR(distance(alignment.toSlide(inCase(point)), point + shift), 0, 3);
        }
    }

    void aLandmarkMendsItsSurroundingsAlone() {
        const Alignment automatic = alignSections(reference_, moving_);
        const std::vector<SlidePoint> points = reference_.tissuePoints(12);
        const LandmarkPair pair{points.front(),
                                automatic.toSlide(inCase(points.front())) + SlidePoint{12, 0}};
        const Alignment mended = alignSections(reference_, moving_, std::array{pair});
        QCOMPARE(mended.doubt(), "");
        QCOMPARE_LT(gapOf(mended, pair), 2);
        QCOMPARE_LT(gapOf(mended, {points.back(), automatic.toSlide(inCase(points.back()))}), 3);
    }

    void landmarksAlonePlaceAFeaturelessSection() {
        const Specimen round = disc();
        const auto mirrored = [](SlidePoint point) {
            return LandmarkPair{point, {point.y, point.x}};
        };
        const std::array pairs{mirrored({100, 150}), mirrored({300, 250}), mirrored({170, 320})};
        for (const std::size_t count : {1, 2}) {
            const Alignment alignment = alignSections(round, round, std::span(pairs).first(count));
            QVERIFY(alignment.doubt().contains("three pairs"));
            QCOMPARE_LT(gapOf(alignment, pairs[count - 1]), 2);
        }
        const Alignment alignment = alignSections(round, round, pairs);
        QCOMPARE(alignment.doubt(), "");
        QCOMPARE_LT(gapOf(alignment, mirrored({180, 80})), 2);
    }

    void contradictoryLandmarksFoldNothing() {
        const std::array<LandmarkPair, 4> pairs{{{{200, 200}, {150, 150}},
                                                 {{201, 200}, {350, 350}},
                                                 {{320, 300}, {150, 350}},
                                                 {{200, 340}, {150, 350}}}};
        const Alignment alignment = alignSections(reference_, moving_, pairs);
        QVERIFY(alignment.doubt().contains("contradict"));
        for (const SlidePoint point : moving_.tissuePoints(20))
            VERIFY_NEAR(distance(alignment.toSlide(alignment.toCase(point)), point), 0, 1e-3);
    }

    void stopsWhenCancelled() {
        const std::stop_source stop;
        const Progress progress(
            [source = stop](double fraction, std::string_view) mutable {
                if (fraction > 0.5)
                    source.request_stop();
            },
            stop.get_token());
        QVERIFY_THROWS_EXCEPTION(Cancelled, alignSections(reference_, moving_, {}, progress));
    }

    void refusesDamagedBytes() {
        const std::string bytes = alignSections(reference_, moving_).toBytes();
        for (const std::size_t kept : {0UZ, 20UZ, bytes.size() / 2, bytes.size() - 1})
            VERIFY_ERROR(Alignment::fromBytes(bytes.substr(0, kept)), "damaged");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::AlignSectionsTest)
#include "align_sections_test.moc"
