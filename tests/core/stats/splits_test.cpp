#include "core/stats/draw.h"
#include "core/stats/splits.h"
#include "tests/support/checks.h"

#include <algorithm>
#include <map>

namespace stainscope {
namespace {

std::vector<SplitPatient> cohortOf(const std::vector<int>& classCounts) {
    std::vector<SplitPatient> cohort;
    for (int label = 0; label < std::ssize(classCounts); ++label)
        for (int i = 0; i < classCounts[label]; ++i)
            cohort.push_back({label, cohort.size()});
    return cohort;
}

} // namespace

class SplitsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void noPatientOrGroupIsOnTwoSides() {
        std::mt19937_64 engine;
        for (int seed = 0; seed < 200; ++seed) {
            std::vector<SplitPatient> cohort(12 + drawBelow(80, engine));
            const std::size_t groupCount = 6 + drawBelow(cohort.size(), engine);
            for (SplitPatient& patient : cohort)
                patient = {static_cast<int>(drawBelow(3, engine)), drawBelow(groupCount, engine)};

            std::vector<int> timesValidatedOrTested(cohort.size());
            const Patients test = drawTestSet(cohort, seed);
            for (const std::size_t patient : test)
                ++timesValidatedOrTested[patient];
            for (const Split& split : splitsAround(cohort, test, 5, seed)) {
                std::vector<int> sides(cohort.size());
                std::map<std::size_t, const Patients*> sideOfGroup;
                for (const Patients* side : {&split.training, &split.validation, &split.test})
                    for (const std::size_t patient : *side) {
                        ++sides[patient];
                        QCOMPARE(sideOfGroup.emplace(cohort[patient].group, side).first->second,
                                 side);
                    }
                QCOMPARE(sides, std::vector(cohort.size(), 1));
                for (const std::size_t patient : split.validation)
                    ++timesValidatedOrTested[patient];
            }
            QCOMPARE(timesValidatedOrTested, std::vector(cohort.size(), 1));
        }
    }

    void everySetHasItsShareOfEachClass() {
        const std::vector counts{53, 21, 6};
        const auto cohort = cohortOf(counts);
        const auto splits = splitsAround(cohort, drawTestSet(cohort, 1), 5, 1);
        for (const Split& split : splits)
            for (int label = 0; label < 3; ++label) {
                const auto countIn = [&](const Patients& patients) {
                    return std::ranges::count(patients, label,
                                              [&](std::size_t p) { return cohort[p].label; });
                };
                VERIFY_NEAR(countIn(split.test), counts[label] * 0.2, 0.99);
                VERIFY_NEAR(countIn(split.validation), (counts[label] - countIn(split.test)) * 0.2,
                            0.99);
            }
    }

    void aSeedGivesTheSameSplitOnEveryPlatform() {
        const auto cohort = cohortOf({10, 10});
        QCOMPARE(drawTestSet(cohort, 7), (Patients{2, 5, 11, 14}));
        QCOMPARE_NE(drawTestSet(cohort, 8), drawTestSet(cohort, 7));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::SplitsTest)
#include "splits_test.moc"
