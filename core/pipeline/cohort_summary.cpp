#include "core/pipeline/cohort_summary.h"

#include "core/cohort/model_store.h"

#include <algorithm>
#include <cmath>
#include <exception>
#include <format>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

LabelComparison compareOne(const CohortSummary& cohort, Measure measure, const Subject& subject,
                           LayerChoice layer) {
    LabelComparison comparison{.subject = subject};
    std::vector<std::vector<double>> tested;
    for (const std::string& label : cohort.labels) {
        auto& values = comparison.values.emplace_back();
        std::vector<double> sample;
        for (std::size_t i = 0; i < cohort.cases.size(); ++i) {
            if (cohort.cases[i].label != label)
                continue;
            const double value = cohort.cases[i].measures.value(measure, subject, layer);
            if (std::isfinite(value)) {
                values.push_back({i, value});
                sample.push_back(value);
            }
        }
        comparison.summaries.push_back(summarise(sample));
        if (!label.empty() && !sample.empty())
            tested.push_back(std::move(sample));
    }

    if (tested.size() == 2) {
        comparison.testName = "Mann-Whitney";
        comparison.test = mannWhitney(tested[0], tested[1]);
    } else if (tested.size() > 2) {
        comparison.testName = "Kruskal-Wallis";
        comparison.test = kruskalWallis(tested);
    }
    return comparison;
}

} // namespace

CaseSummary CaseSummary::of(const Analysis& analysis, std::string label) {
    const Explanation& explanation = analysis.explanation;
    return {analysis.caseId,
            std::move(label),
            {explanation.classes.at(explanation.predictedClass),
             explanation.probabilities.at(explanation.predictedClass)},
            CaseMeasures::of(explanation)};
}

void CohortSummary::add(CaseSummary summary) {
    if (!std::ranges::contains(labels, summary.label))
        labels.insert(std::ranges::find(labels, ""), summary.label);
    for (const std::string& stain : summary.measures.stains)
        if (!std::ranges::contains(stains, stain))
            stains.push_back(stain);
    layerCount = std::max(layerCount, summary.measures.layers.size());
    cases.push_back(std::move(summary));
}

bool CohortSummary::has(Measure measure) const {
    return std::ranges::any_of(cases, [&](const auto& one) { return one.measures.has(measure); });
}

CohortSummary summariseCohort(const Project& project, const std::string& modelName,
                              const Runtime& runtime, Folds folds, const Progress& progress) {
    Analyser analyser(project, modelName, runtime);
    CohortSummary cohort{.labels = analyser.card().task.classes,
                         .folds = folds,
                         .synthetic = analyser.card().synthetic};
    for (std::size_t i = 0; i < project.cases.size(); ++i) {
        const Case& one = project.cases[i];
        const Progress step = progress.step(i, project.cases.size());
        step.report(0, std::format("Explaining case {} of {}", i + 1, project.cases.size()));
        try {
            if (folds == Folds::HeldOut && !analyser.isHeldOut(one.id))
                cohort.notHeldOut.push_back(one.id);
            else
                cohort.add(CaseSummary::of(analyser.analyse(one.id, step, folds), one.label));
        } catch (const Cancelled&) {
            throw;
        } catch (const std::exception& error) {
            cohort.failures.push_back({one.id, error.what()});
        }
    }
    return cohort;
}

double LabelComparison::percentAbove(std::size_t label, std::size_t baseline) const {
    const double base = summaries.at(baseline).mean;
    return base > 0 ? 100 * (summaries.at(label).mean / base - 1) : SampleSummary::unknown;
}

std::vector<LabelComparison> compareLabels(const CohortSummary& cohort, Measure measure,
                                           LayerChoice layer) {
    std::vector<LabelComparison> comparisons;
    std::vector<double> pValues;
    for (const Subject& subject : subjectsOf(measure, cohort.stains, cohort.layerCount)) {
        comparisons.push_back(compareOne(cohort, measure, subject, layer));
        pValues.push_back(comparisons.back().test.p);
    }
    const std::vector<double> adjusted = benjaminiHochberg(pValues);
    for (auto&& [comparison, p] : std::views::zip(comparisons, adjusted))
        comparison.adjustedP = p;
    return comparisons;
}

std::vector<std::size_t> comparedLabels(const CohortSummary& cohort) {
    std::vector<std::size_t> compared;
    for (std::size_t i = 0; i < cohort.labels.size(); ++i)
        if (!cohort.labels[i].empty() &&
            std::ranges::contains(cohort.cases, cohort.labels[i], &CaseSummary::label))
            compared.push_back(i);
    return compared;
}

} // namespace stainscope
