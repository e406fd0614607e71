#include "core/pipeline/feature_range.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

namespace stainscope {

class FeatureRangeTest : public QObject {
    Q_OBJECT

    static constexpr int width = 48;
    static constexpr int patches = 40;

    /// Patches near a six-dimensional plane, which `tissue` chooses.
    static nn::CaseFeatures caseOf(std::uint64_t tissue, std::uint64_t seed) {
        cv::Mat plane(6, width, CV_32F);
        cv::RNG(tissue).fill(plane, cv::RNG::NORMAL, 0, 1);
        cv::Mat places(patches, plane.rows, CV_32F);
        cv::Mat noise(patches, width, CV_32F);
        cv::RNG random(100 + seed);
        random.fill(places, cv::RNG::NORMAL, 0, 1);
        random.fill(noise, cv::RNG::NORMAL, 0, 0.5);
        nn::SlideFeatures slide{.stain = "CD3",
                                .values = cv::Mat(places * plane + noise).reshape(1, 1)};
        slide.onGlass.resize(patches);
        return {.width = width, .slides = {slide}};
    }

    nlohmann::json range_ = learnFeatureRange(30, [](std::size_t seed) { return caseOf(1, seed); });

private Q_SLOTS:
    void acceptsNewCasesOfTheSameKind() {
        for (std::uint64_t seed = 30; seed < 50; ++seed)
            QVERIFY(stainsFarFromTraining(range_, caseOf(1, seed)).empty());
    }

    void noticesAnotherKindWithTheSameMeanAndSpread() {
        QCOMPARE(stainsFarFromTraining(range_, caseOf(2, 30)), std::vector<std::string>{"CD3"});
    }

    void littleTissueIsRelativeToTheCohort() {
        QVERIFY(hasLittleTissue(range_, 19));
        QVERIFY(!hasLittleTissue(range_, 20));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::FeatureRangeTest)
#include "feature_range_test.moc"
