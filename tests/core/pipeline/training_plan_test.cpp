#include "core/pipeline/training_plan.h"
#include "tests/support/checks.h"

#include <format>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

Project projectOf(const std::map<std::string, int>& classCounts) {
    Project project;
    for (const auto& [label, count] : classCounts)
        for (int i = 0; i < count; ++i)
            project.cases.push_back(
                {.id = std::format("{}{}", label, i),
                 .label = label,
                 .columns = {{"Fold", std::to_string(i % 4)}, {"site", std::to_string(i % 8)}}});
    return project;
}

void require(const Project& project, const TrainingRequest& request) {
    planSplits(project, request).requireNoProblems();
}

} // namespace

class TrainingPlanTest : public QObject {
    Q_OBJECT

    const Project usual_ = projectOf({{"ill", 20}, {"well", 30}});

private Q_SLOTS:
    void thePapersProtocolIsTheDefault() {
        const TrainingPlan plan = planSplits(usual_, {});
        QCOMPARE(plan.classCounts, (std::vector{20, 30}));
        QCOMPARE(plan.splits.size(), 5U);
        for (const Split& split : plan.splits) {
            QCOMPARE(split.test, plan.splits.front().test);
            QCOMPARE(split.test.size(), 10U);
            QCOMPARE(split.validation.size(), 8U);
            QCOMPARE(split.training.size(), 32U);
        }
    }

    void eachFoldIsTheTestSetOnceAndSitesStayWhole() {
        const TrainingPlan plan = planSplits(
            usual_, {.foldColumn = "fold", .groupColumn = "site", .networksPerTestSet = 2});
        QCOMPARE(plan.testSetCount(), 4);
        for (int network = 0; const Split& split : plan.splits) {
            const std::string fold = std::to_string(network++ / 2);
            std::map<std::string, std::set<const Patients*>> sidesOfSite;
            for (const Patients* side : {&split.training, &split.validation, &split.test})
                for (const std::size_t patient : *side) {
                    const auto& columns = usual_.findCase(plan.caseIds[patient]).columns;
                    QCOMPARE(columns.at("Fold") == fold, side == &split.test);
                    sidesOfSite[columns.at("site")].insert(side);
                }
            for (const auto& [site, sides] : sidesOfSite)
                QCOMPARE(sides.size(), 1U);
        }
    }

    void drawnTestFoldsTestEveryoneOnceAndKeepSitesWhole() {
        const TrainingPlan plan =
            planSplits(usual_, {.groupColumn = "site", .networksPerTestSet = 1, .testFolds = 4});
        QCOMPARE(plan.testSetCount(), 4);
        std::multiset<std::size_t> tested;
        std::map<std::string, std::set<const Split*>> foldsOfSite;
        for (const Split& split : plan.splits)
            for (const std::size_t patient : split.test) {
                tested.insert(patient);
                foldsOfSite[usual_.cases[patient].columns.at("site")].insert(&split);
            }
        QVERIFY(std::ranges::equal(tested, std::views::iota(0UZ, 50UZ)));
        for (const auto& [site, folds] : foldsOfSite)
            QCOMPARE(folds.size(), 1U);
        VERIFY_ERROR(require(usual_, {.groupColumn = "site", .testFolds = 9}), "too few groups");
        VERIFY_ERROR(require(usual_, {.foldColumn = "fold", .testFolds = 4}), "not both");
    }

    void leavingACaseOutMovesNobodyElse() {
        const TrainingPlan whole = planSplits(usual_, {});
        TrainingPlan plan = whole;
        plan.leaveOut(whole.splits[0].test[0]);
        QCOMPARE(plan.splits[0].test.size(), 9U);
        for (std::size_t i = 0; i < 9; ++i)
            QCOMPARE(plan.caseIds[plan.splits[0].test[i]],
                     whole.caseIds[whole.splits[0].test[i + 1]]);
        QVERIFY(plan.problems.empty());
        while (!plan.splits[0].test.empty())
            plan.leaveOut(plan.splits[0].test[0]);
        VERIFY_ERROR(plan.requireNoProblems(), "too few are left");
    }

    void anUnlabelledCaseIsNamedAndLeftOut() {
        Project project = usual_;
        project.cases[3].label.clear();
        const TrainingPlan plan = planSplits(project, {});
        QCOMPARE(plan.caseIds.size(), 49U);
        QCOMPARE(plan.notes.at(0), "Left out for having no label: ill3.");
        QVERIFY(plan.problems.empty());
    }

    void labelsThatCannotBeLearntAreRefused() {
        VERIFY_ERROR(require(projectOf({{"ill", 5}, {"well", 30}}), {}),
                     "Class \"ill\" has too few patients: 5. With 5 folds it needs 6");
        require(projectOf({{"ill", 6}, {"well", 6}}), {});
        require(projectOf({{"ill", 3}, {"well", 3}}), {.foldCount = 2});
        VERIFY_ERROR(require(projectOf({{"ill", 9}}), {}), "training needs two classes");
        VERIFY_ERROR(require(projectOf({{"", 9}}), {}), "No case has a label");
        Project ages = usual_;
        for (Case& entry : ages.cases)
            entry.label = entry.id;
        VERIFY_ERROR(require(ages, {}), "The labels have 50 values");
    }

    void columnsThatCannotSplitAreRefused() {
        VERIFY_ERROR(require(usual_, {.foldColumn = "batch"}), "other columns are: Fold, site");
        VERIFY_ERROR(require(usual_, {.groupColumn = "fold"}), "too few groups for 5 folds: 3");
        VERIFY_ERROR(require(usual_, {.foldColumn = "site", .groupColumn = "fold"}),
                     "divides groups");
        VERIFY_ERROR(require(usual_, {.foldCount = 1}), "from 2 to 20");
        VERIFY_ERROR(require(usual_, {.networksPerTestSet = 6}), "1 to 5 networks");

        Project project = usual_;
        project.cases[2].columns["Fold"].clear();
        VERIFY_ERROR(require(project, {.foldColumn = "fold"}), "has no value for ill2");
        for (Case& entry : project.cases)
            entry.columns["Fold"] = entry.label;
        VERIFY_ERROR(require(project, {.foldColumn = "fold"}), "none to learn from");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::TrainingPlanTest)
#include "training_plan_test.moc"
