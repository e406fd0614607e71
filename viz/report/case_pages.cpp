#include "viz/charts/cohort_charts.h"
#include "viz/charts/measure_charts.h"
#include "viz/figures/probability_text.h"
#include "viz/report/report_draft.h"
#include "viz/view/colours.h"

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(CasePages)
};

QString summaryOf(const CaseReport& content) {
    QStringList stains;
    for (const CaseSlide& slide : content.slides.slides)
        stains << text(slide.entry.stain);
    QString summary = Text::tr("Stains: %1").arg(stains.join(", "));
    if (!content.label.empty())
        summary += '\n' + Text::tr("Label: %1").arg(text(content.label));
    return summary;
}

void addVerdict(ReportDraft& draft, const CaseReport& content) {
    if (!content.provenance.model)
        return;
    draft.heading(Text::tr("Model's verdict"));
    if (!content.analysis)
        return draft.callout(Text::tr("There is none. %1").arg(text(content.problem)),
                             reportWarning);

    const Explanation& explanation = content.analysis->explanation;
    const int predicted = explanation.predictedClass;
    draft.paragraph(text(explanation.classes[predicted]) + ", " +
                        probabilityText(explanation.probabilities[predicted]),
                    {21, true});
    for (const std::string& warning : content.analysis->warnings)
        draft.callout(text(warning), reportWarning);

    BarChart chart{.axis = {Text::tr("Probability"), 0, 1}};
    const bool hasSpread = explanation.folds.size() > 1;
    for (std::size_t index = 0; index < explanation.classes.size(); ++index) {
        auto& bar = chart.bars.emplace_back(text(explanation.classes[index]),
                                            explanation.probabilities[index],
                                            classColour(static_cast<int>(index)));
        if (hasSpread) {
            const auto [lowest, highest] = std::ranges::minmax(
                explanation.folds | std::views::transform([&](const FoldExplanation& fold) {
                    return fold.probabilities.at(index);
                }));
            bar.interval = {lowest, highest};
        }
    }
    draft.charts("verdict", {chart},
                 hasSpread ? Text::tr("Whiskers span the answers of the model's %1 networks.")
                                 .arg(explanation.folds.size())
                           : QString());
}

/// The case as a ringed point in a group of its own, beside the boxes of the labels.
std::vector<Chart> againstCohort(const CaseReport& content) {
    CohortSummary cohort = content.cohort;
    std::erase_if(cohort.labels, [&](const std::string& label) {
        return !std::ranges::contains(cohort.cases, label, &CaseSummary::label);
    });
    cohort.add(CaseSummary::of(*content.analysis, {}));
    cohort.stains = content.analysis->explanation.stains;
    std::vector<Chart> charts = cohortCharts(cohort, CohortPage::Stains, {});
    for (Chart& chart : charts) {
        auto& boxes = std::get<BoxChart>(chart);
        boxes.notes.clear();
        boxes.listsMeans = false;
        boxes.markedId = text(content.analysis->caseId);
        // The colours are those of the verdict, whichever labels the cohort lacks.
        for (auto&& [group, label] : std::views::zip(boxes.groups, cohort.labels))
            group.colour = classColour(static_cast<int>(
                std::ranges::find(content.cohort.labels, label) - content.cohort.labels.begin()));
        boxes.groups.back().name = Text::tr("This case");
        boxes.groups.back().colour = ViewColours().text;
    }
    return charts;
}

void addMeasures(ReportDraft& draft, const CaseReport& content) {
    using enum Measure;
    const CaseMeasures measures = CaseMeasures::of(content.analysis->explanation);
    const auto ownCharts = [&](std::initializer_list<Measure> wanted) {
        std::vector<Chart> charts;
        for (const Measure measure : wanted)
            if (measures.has(measure))
                charts.push_back(caseChart(measures, measure, {}));
        return charts;
    };

    const auto stains =
        ownCharts({StainAttention, StainAttentionPerShare, StainEntropy, StainEvenness});
    if (!stains.empty() && content.cohort.cases.empty()) {
        draft.heading(Text::tr("Stains"));
        draft.charts("stain-charts", stains,
                     Text::tr("Means of the layers. There is no cohort to compare with: the model "
                              "has judged no other labelled case that it did not learn from."));
    } else if (!stains.empty()) {
        draft.heading(Text::tr("Stains against the cohort"));
        draft.charts("stain-charts", againstCohort(content),
                     Text::tr("Means of the layers. Each point is a labelled case, explained only "
                              "by networks that never saw it, and boxes span the quartiles."));
    }
    if (auto matrix = ownCharts({StainInteraction}); !matrix.empty()) {
        draft.heading(std::exchange(std::get<MatrixChart>(matrix.front()).title, {}));
        draft.charts("interactions", matrix, describe(StainInteraction).note);
    }
    if (const auto layers = ownCharts({LayerImportance, EdgeTypeImportance}); !layers.empty()) {
        draft.heading(pageTitle(CohortPage::Layers));
        draft.charts("layers", layers);
    }
}

} // namespace

Report layOutReport(const CaseReport& content, const QPageSize& paper, const Progress& progress) {
    ReportDraft draft(
        paper,
        {Text::tr("Case report"), text(content.slides.id), summaryOf(content), content.synthetic()},
        progress);
    for (const CaseSlide& slide : content.slides.slides)
        if (!slide.problem.empty())
            draft.callout(
                Text::tr("The %1 slide could not be opened.").arg(text(slide.entry.stain)),
                reportWarning);
    addVerdict(draft, content);
    addFindings(draft, content);
    addTissue(draft, content);
    if (content.analysis) {
        addMeasures(draft, content);
        addGraph(draft, content);
    }
    return draft.finish(content.provenance);
}

} // namespace stainscope
