#include "core/pipeline/cohort_summary.h"
#include "core/pipeline/explanation_tables.h"
#include "tests/support/checks.h"

#include <cmath>

namespace stainscope {

class CohortSummaryTest : public QObject {
    Q_OBJECT

    /// One layer, in which the first stain has `attention` and the second the rest.
    static CaseSummary summary(const std::string& label, float attention,
                               const std::vector<std::string>& stains = {"H&E", "CD3"}) {
        return {.id = std::format("{}{}", label, attention),
                .label = label,
                .measures = {stains,
                             {{.stainAttention = {attention, 1 - attention},
                               .stainInteraction = {attention, 0.5, 0.5, NAN}}}}};
    }

    static CohortSummary twoLabels() {
        CohortSummary cohort{.labels = {"a", "b"}};
        for (const float attention : {0.125F, 0.25F, 0.375F}) {
            cohort.add(summary("b", attention + 0.5F));
            cohort.add(summary("a", attention));
        }
        return cohort;
    }

private Q_SLOTS:
    void comparesTwoLabels() {
        const auto stains = compareLabels(twoLabels(), Measure::StainAttention, {});
        QCOMPARE(stains.size(), 2U);
        QCOMPARE(stains[0].summaries[0].mean, 0.25);
        QCOMPARE(stains[0].summaries[1].sd, 0.125);
        QCOMPARE(stains[0].percentAbove(1, 0), 200.0);
        QCOMPARE(stains[0].testName, "Mann-Whitney");
        QCOMPARE(stains[0].test.p, 0.1);
    }

    void adjustsOverThePairsThatHaveValues() {
        const auto pairs = compareLabels(twoLabels(), Measure::StainInteraction, 0);
        QCOMPARE(pairs.size(), 3U);
        QCOMPARE(pairs[0].adjustedP, 0.2);
        QCOMPARE(pairs[1].adjustedP, 1.0);
        QVERIFY(std::isnan(pairs[2].adjustedP));
    }

    void unlabelledCasesAreShownButNotTested() {
        CohortSummary cohort = twoLabels();
        cohort.add(summary("", 0.9F));
        const auto stains = compareLabels(cohort, Measure::StainAttention, {});
        QCOMPARE(stains[0].values[2].size(), 1U);
        QCOMPARE(stains[0].test.p, 0.1);

        cohort.add(summary("c", 0.5F));
        QCOMPARE(cohort.labels, (std::vector<std::string>{"a", "b", "c", ""}));
        QCOMPARE(compareLabels(cohort, Measure::StainAttention, {})[0].testName, "Kruskal-Wallis");
    }

    void stainsAreMatchedByName() {
        CohortSummary cohort = twoLabels();
        cohort.add(summary("a", 0.75F, {"CD20", "H&E"}));
        const auto stains = compareLabels(cohort, Measure::StainAttention, {});
        QCOMPARE(stains[0].values[0].back().value, 0.25);
        QCOMPARE(stains[1].summaries[0].count, 3U);
        QCOMPARE(stains[2].subject.name, "CD20");
        QVERIFY(stains[2].testName.empty());
        const CaseMeasures& measures = cohort.cases.back().measures;
        QCOMPARE(measures.value(Measure::StainInteraction, {"H&E", "CD20"}, {}), 0.5);
        QVERIFY(std::isnan(measures.value(Measure::StainInteraction, {"CD20", "CD3"}, {})));
    }

    void aDroppedStainHasNoAttentionAndNoEntropy() {
        const CaseMeasures measures{{"H&E", "CD3"},
                                    {{.stainAttention = {0.5, 0.5}, .stainEntropy = {1, 2}},
                                     {.stainAttention = {1, NAN}, .stainEntropy = {1, NAN}}}};
        QCOMPARE(measures.value(Measure::StainAttention, {"CD3"}, {}), 0.25);
        QCOMPARE(measures.value(Measure::StainEntropy, {"CD3"}, {}), 2.0);
    }

    void tablesHoldOnlyWhatTheModelGives() {
        CohortSummary cohort = twoLabels();
        cohort.synthetic = true;
        cohort.failures.push_back({"=1+1", "No tissue."});
        QVERIFY(!cohort.has(Measure::LayerImportance));
        const ExplanationTables tables = cohortTables(cohort);
        QVERIFY(!tables.contains("layers") && !tables.contains("edge-types"));
        QVERIFY(toCsv(tables.at("statistics"))
                    .contains("stain_attention,1,H&E,,b,3,0.75,0.125,0.6875,0.75,0.8125,200,"
                              "Mann-Whitney,0,0.1,0.1,true\n"));
        QVERIFY(toCsv(tables.at("cases")).contains("No tissue."));
        QVERIFY(!toCsv(tables.at("cases")).contains("\n=1+1"));
        for (const auto& [name, table] : tables)
            for (const auto& row : table.rows)
                QCOMPARE(row.size(), table.header.size());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::CohortSummaryTest)
#include "cohort_summary_test.moc"
