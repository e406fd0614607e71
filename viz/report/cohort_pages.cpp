#include "core/pipeline/evaluation.h"
#include "viz/charts/cohort_charts.h"
#include "viz/evaluation/evaluation_charts.h"
#include "viz/figures/probability_text.h"
#include "viz/report/report_draft.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(CohortPages)
};

void addComposition(ReportDraft& draft, const CohortReport& content) {
    struct Counts {
        int cases = 0;
        int read = 0;
        std::map<std::string, int> withStain;
    };
    std::map<std::string, Counts> byLabel;
    for (const CohortReport::Row& one : content.cases) {
        Counts& counts = byLabel[one.label];
        ++counts.cases;
        counts.read += one.readings.empty() ? 0 : 1;
        for (const std::string& stain : std::ranges::to<std::set>(one.stains))
            ++counts.withStain[stain];
    }
    std::vector<QStringList> rows;
    for (const auto& [label, counts] : byLabel) {
        QStringList stains;
        for (const auto& [stain, count] : counts.withStain)
            stains << QString("%1\u00a0(%2)").arg(text(stain), QString::number(count));
        rows.push_back({label.empty() ? Text::tr("Unlabelled") : text(label),
                        QString::number(counts.cases), QString::number(counts.read),
                        stains.join(", ")});
    }
    draft.heading(Text::tr("The cohort"));
    draft.table(
        {Text::tr("Label"), Text::tr("Cases"), Text::tr("Read"), Text::tr("Stains (cases)")}, rows);
    for (const std::string& problem : content.problems)
        draft.callout(text(problem), reportWarning);
}

void addTestResults(ReportDraft& draft, const ModelCard& card) {
    if (card.evaluation.is_null())
        return;
    const Evaluation evaluation = readEvaluation(card);
    draft.heading(Text::tr("The model's test results"));
    draft.lead(Text::tr("On %1 held-out patients of the cohort that it was trained with.")
                   .arg(evaluation.cases.size()) +
               ' ' + text(describeColumns(evaluation)));
    draft.resultTable(metricsTable(evaluation));
    const EvaluationCharts charts(evaluation, card.task.classes);
    draft.charts("test-results", {charts.roc(), charts.precisionRecall(), charts.calibration(),
                                  charts.confusion()});
}

void addAgreement(ReportDraft& draft, const ReaderAgreement& agreement) {
    if (agreement.groups.empty())
        return;
    draft.heading(Text::tr("Readers against the model"));
    draft.lead(Text::tr("Rows are a reader's diagnoses, and columns the model's verdicts.") + ' ' +
               text(agreement.caveats()));
    for (const Agreement& group : agreement.groups) {
        draft.subheading(text(group.reader) + " · " + text(group.condition));
        draft.lead(text(describeKappa(group.kappa())));
        draft.resultTable(countsTable(group));
    }
}

void addExplanations(ReportDraft& draft, const CohortSummary& cohort) {
    for (const CohortPage page : allCohortPages) {
        const std::vector<Chart> charts = cohortCharts(cohort, page, {});
        if (charts.empty())
            continue;
        draft.heading(pageTitle(page));
        draft.charts("cohort", charts, describePage(cohort, page) + ' ' + describeCases(cohort));
    }
}

void addCaseList(ReportDraft& draft, const CohortReport& content) {
    std::map<std::string, QString> verdicts;
    for (const CaseSummary& one : content.cohort.cases)
        verdicts[one.id] =
            text(one.verdict.predictedClass) + ", " + probabilityText(one.verdict.probability);
    for (const std::string& id : content.cohort.notHeldOut)
        verdicts[id] = Text::tr("(in training)");
    for (const CohortSummary::Failure& failure : content.cohort.failures)
        verdicts[failure.id] = Text::tr("None. %1").arg(text(failure.cause));

    QStringList header{Text::tr("Case"), Text::tr("Label"), Text::tr("Model"), Text::tr("Readers"),
                       Text::tr("Focus score")};
    std::vector<QStringList> rows;
    for (const CohortReport::Row& one : content.cases) {
        QStringList readings;
        for (const Reading& reading : one.readings)
            readings << text(reading.reader) + ": " + text(reading.assessment.diagnosis);
        rows.push_back({text(one.name), text(one.label), verdicts[one.name], readings.join('\n'),
                        one.focusScore ? scoreText(*one.focusScore) : ""});
    }
    for (qsizetype column = header.size() - 1; column > 0; --column) {
        if (std::ranges::all_of(rows, [&](const auto& row) { return row[column].isEmpty(); })) {
            header.removeAt(column);
            for (QStringList& row : rows)
                row.removeAt(column);
        }
    }
    draft.heading(Text::tr("Cases"));
    if (content.provenance.model)
        draft.lead(Text::tr("Each verdict comes from networks that never saw the case. A case that "
                            "all of them saw has none."));
    draft.table(header, rows);
}

} // namespace

Report layOutReport(const CohortReport& content, const QPageSize& paper, const Progress& progress) {
    const auto& model = content.provenance.model;
    ReportDraft draft(
        paper,
        {Text::tr("Cohort report"), Text::tr("Cohort of %L1").arg(content.cases.size()),
         model ? Text::tr("Model: %1").arg(text(model->name)) : QString(), content.synthetic},
        progress);
    addComposition(draft, content);
    if (model)
        addTestResults(draft, model->card);
    addAgreement(draft, content.agreement);
    addExplanations(draft, content.cohort);
    addCaseList(draft, content);
    return draft.finish(content.provenance);
}

} // namespace stainscope
