#include "core/phantom/phantom.h"
#include "core/tissue/tissue_mask.h"
#include "tests/core/slide/test_images.h"
#include "tests/support/checks.h"

namespace stainscope {

class FindTissueTest : public QObject {
    Q_OBJECT

    static constexpr double mpp = 2;
    static inline const cv::Scalar glass{243, 242, 245};
    static inline const cv::Scalar eosin{225, 160, 200};
    static inline const cv::Scalar haematoxylin{95, 65, 150};
    static inline const cv::Rect section{300, 300, 800, 700};

    test::ScratchFolder folder_;
    const std::filesystem::path path_ = folder_ / "slide.tif";
    cv::Mat rgb_;

    void paintTissue(const cv::Rect& place, const cv::Scalar& stroma, const cv::Scalar& nuclei) {
        cv::Mat part = rgb_(place);
        part = stroma;
        cv::RNG random(7);
        for (int count = 0; count < place.area() / 70; ++count)
            cv::circle(part, {random.uniform(0, place.width), random.uniform(0, place.height)}, 2,
                       nuclei, cv::FILLED, cv::LINE_AA);
    }

    /// Ink and glass edges filter the light, so the tissue shows through.
    void paintLine(cv::Point from, cv::Point to, const cv::Scalar& colour, int width) {
        cv::Mat filter(rgb_.size(), CV_8UC3, cv::Scalar::all(255));
        cv::line(filter, from, to, colour, width);
        cv::blur(filter, filter, {5, 5});
        cv::multiply(rgb_, filter, rgb_, 1 / 255.0);
    }

    void save(int levelCount = 3) const {
        test::writeTiff(path_, {rgb_},
                        {.compression = COMPRESSION_JPEG,
                         .photometric = PHOTOMETRIC_YCBCR,
                         .levelCount = levelCount});
    }

    TissueMask masked() const {
        save();
        return findTissue(*openSlide(path_), mpp);
    }

    static double share(const TissueMask& mask, Ground kind, const cv::Rect& place) {
        const double scale = mask.ground.width() / mask.area.width;
        const cv::Rect pixels(place.tl() * scale, place.br() * scale);
        return cv::mean(asMat(mask.ground)(pixels) == static_cast<int>(kind))[0] / 255;
    }

    /// As a multiple of the painted section's area.
    static double amountOfTissue(const TissueMask& mask) {
        return mask.tissueShare(mask.area) * mask.area.width * mask.area.height / section.area();
    }

private Q_SLOTS:
    void init() {
        rgb_ = cv::Mat(1300, 1600, CV_8UC3, glass);
        paintTissue(section, eosin, haematoxylin);
    }

    void aCleanSectionIsAllTissue() {
        const TissueMask mask = masked();
        QCOMPARE_GT(share(mask, Ground::Tissue, section), 0.99);
        VERIFY_NEAR(amountOfTissue(mask), 1, 0.04);
    }

    void paleCounterstainStaysBesideStrongDab() {
        paintTissue(section, {236, 236, 243}, {205, 210, 232});
        paintTissue({300, 300, 400, 700}, {60, 35, 20}, {45, 25, 15});
        paintTissue({300, 300, 400, 300}, {90, 25, 15}, {80, 20, 12});
        QCOMPARE_GT(share(masked(), Ground::Tissue, section), 0.97);
    }

    void blueCollagenIsNotInk() {
        paintTissue(section, {95, 140, 205}, {60, 70, 140});
        QCOMPARE_GT(share(masked(), Ground::Tissue, section), 0.99);
    }

    void anImageWithoutGlassIsAllTissue() {
        paintTissue({{}, rgb_.size()}, eosin, haematoxylin);
        QCOMPARE(share(masked(), Ground::Tissue, {{}, rgb_.size()}), 1.0);
    }

    void shadedDustyGlassHasNoTissue() {
        for (int x = 0; x < rgb_.cols; ++x)
            rgb_.col(x) = cv::Scalar(232, 228, 218) - cv::Scalar::all(x / 60.0);
        cv::RNG random(3);
        for (int speck = 0; speck < 40; ++speck)
            cv::circle(rgb_, {random.uniform(0, 1600), random.uniform(0, 1300)},
                       random.uniform(2, 12), cv::Scalar::all(90), cv::FILLED);
        QCOMPARE(amountOfTissue(masked()), 0.0);
    }

    void fluorescenceIsFoundOnBlack() {
        rgb_ = cv::Scalar::all(4);
        paintTissue(section, {4, 4, 10}, {10, 30, 220});
        VERIFY_NEAR(amountOfTissue(masked()), 1, 0.04);
    }

    void penInkIsLeftOut_data() {
        QTest::addColumn<QColor>("pen");
        QTest::newRow("green") << QColor(40, 150, 110);
        QTest::newRow("faded green") << QColor(150, 205, 180);
        QTest::newRow("blue") << QColor(40, 70, 190);
        QTest::newRow("red") << QColor(225, 35, 45);
        QTest::newRow("black") << QColor(35, 35, 40);
    }

    void penInkIsLeftOut() {
        QFETCH(QColor, pen);
        paintLine({900, 700}, {1500, 700}, cv::Scalar(pen.red(), pen.green(), pen.blue()), 140);
        const TissueMask mask = masked();
        QCOMPARE_GT(share(mask, Ground::Ink, {1120, 640, 370, 120}), 0.99);
        QCOMPARE_LT(share(mask, Ground::Tissue, {1120, 0, 470, 1290}), 0.005);
        QCOMPARE_GT(share(mask, Ground::Tissue, {300, 300, 490, 700}), 0.99);
        if (pen.lightness() < 150)
            QCOMPARE_GT(share(mask, Ground::Ink, {900, 640, 200, 120}), 0.9);
    }

    void coverslipEdgesAreLeftOut() {
        paintLine({0, 100}, {1600, 130}, cv::Scalar::all(150), 40);
        paintLine({0, 900}, {1600, 900}, cv::Scalar::all(80), 20);
        const TissueMask mask = masked();
        QCOMPARE_GT(share(mask, Ground::CoverslipEdge, {100, 105, 300, 10}), 0.95);
        QCOMPARE_GT(share(mask, Ground::CoverslipEdge, {320, 894, 760, 12}), 0.9);
        QCOMPARE(share(mask, Ground::Tissue, {0, 0, 1600, 280}), 0.0);
        QCOMPARE_GT(share(mask, Ground::Tissue, section), 0.93);
    }

    void aNeedleBiopsyIsNoEdge() {
        rgb_ = glass;
        const cv::Rect core(100, 600, 1400, 120);
        paintTissue(core, {228, 228, 238}, {170, 175, 210});
        QCOMPARE_GT(share(masked(), Ground::Tissue, core), 0.97);
    }

    void greyTissueIsNeitherInkNorEdge() {
        paintTissue({{}, rgb_.size()}, cv::Scalar::all(235), cv::Scalar::all(110));
        QCOMPARE_GT(share(masked(), Ground::Tissue, {{}, rgb_.size()}), 0.99);
    }

    void blurIsLeftOut() {
        const cv::Mat right = rgb_.colRange(700, 1600);
        cv::GaussianBlur(right, right, {}, 3);
        const TissueMask mask = masked();
        QCOMPARE_GT(share(mask, Ground::Blurred, {740, 340, 320, 620}), 0.95);
        QCOMPARE_GT(share(mask, Ground::Tissue, {300, 300, 360, 700}), 0.99);
    }

    void aDamagedOverviewIsReadFromFinerLevels() {
        save();
        test::damageTile(path_, 1, 300, 300);
        test::damageTile(path_, 2, 150, 150);
        VERIFY_NEAR(amountOfTissue(findTissue(*openSlide(path_), mpp)), 1, 0.04);
    }

    void aDamagedTileIsMarked() {
        save(1);
        test::damageTile(path_, 0, 520, 520);
        const TissueMask mask = findTissue(*openSlide(path_), mpp);
        QCOMPARE_GT(share(mask, Ground::Damaged, {515, 515, 120, 120}), 0.99);
        QCOMPARE_GT(share(mask, Ground::Tissue, section), 0.9);
    }

    void everyPhantomStainGivesTheSameTissue() {
        const auto truth = phantom::writeCase({.seed = 5, .positive = true}, folder_.path(), "a");
        std::vector<double> shares;
        for (const phantom::SectionTruth& stained : truth.sections) {
            const TissueMask mask = findTissue(*openSlide(stained.path), 1);
            QCOMPARE(cv::countNonZero(asMat(mask.ground) > static_cast<int>(Ground::Tissue)), 0);
            shares.push_back(mask.tissueShare(mask.area));
            VERIFY_NEAR(shares.back() / shares.front(), 1, 0.1);
        }
    }

    void itCanBeCancelled() {
        save();
        std::stop_source stop;
        const Progress progress([&](double, std::string_view) { stop.request_stop(); },
                                stop.get_token());
        QVERIFY_THROWS_EXCEPTION(Cancelled, findTissue(*openSlide(path_), mpp, progress));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::FindTissueTest)
#include "find_tissue_test.moc"
