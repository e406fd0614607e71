#include "core/pipeline/export/case_report.h"

#include "core/base/error.h"
#include "core/cohort/reading/reading_store.h"
#include "core/pipeline/analysis_cache.h"
#include "core/pipeline/export/anonymised.h"
#include "core/pipeline/export/known_slides.h"
#include "core/pipeline/verdict_checks.h"

#include <set>

namespace stainscope {
namespace {

/// Leaves out cases that would have to be embedded first: a report must not take hours.
CohortSummary cohortBeside(const Project& project, const Analysis& own, Analyser& analyser,
                           const Progress& progress) {
    const ModelCard& card = analyser.card();
    const AnalysisCache cache(project, own.modelName);
    std::set<std::string_view> trainedOn;
    for (const CohortMember& member : card.cohort)
        trainedOn.insert(member.fingerprints.begin(), member.fingerprints.end());

    CohortSummary cohort{.labels = card.task.classes,
                         .stains = own.explanation.stains,
                         .layerCount = own.explanation.layers.size()};
    for (std::size_t index = 0; index < project.cases.size(); ++index) {
        const Case& entry = project.cases[index];
        const Progress step = progress.step(index, project.cases.size());
        step.report(0, "Comparing with the cohort");
        if (entry.label.empty() || entry.id == own.caseId)
            continue;
        try {
            CaseSlides known;
            for (const std::string& fingerprint : knownSlides(project, entry).fingerprints)
                known.slides.push_back({.fingerprint = fingerprint});
            if (known.slides.empty() || heldOutFolds(card, known).empty())
                continue;
            const std::optional<CaseMeasures> measures = cache.loadMeasures(entry);
            if (measures && !measures->layers.empty())
                cohort.add({.id = entry.id, .label = entry.label, .measures = *measures});
            else if (measures || trainedOn.contains(known.slides.front().fingerprint))
                cohort.add(CaseSummary::of(analyser.analyse(entry.id, step), entry.label));
        } catch (const Error& error) {
            cohort.failures.push_back({entry.id, error.what()});
        }
    }
    return cohort;
}

} // namespace

CaseReport gatherCaseReport(const Project& project, const std::string& caseId,
                            const ReportRequest& request, const Progress& progress) {
    const Anonymiser anonymiser(project, request.naming);
    CaseReport report{.label = anonymiser.scrubbed(project.findCase(caseId).label),
                      .provenance = provenanceOf(project, request.modelName, anonymiser)};
    const CaseSlides slides =
        prepareCase(project, openCase(project, caseId), progress.slice(0, 0.15));
    report.slides = anonymised(slides, anonymiser);
    report.findings = findingsOf(project, slides, anonymiser, progress.slice(0.15, 0.3));
    if (!request.withReadings)
        report.findings.readings.clear();
    // A damaged reading is listed as a failure of this case, and stops nothing else.
    const Project alone{.folder = project.folder, .cases = {{.id = caseId}}};
    for (const std::string& problem : loadReaderRecords(alone).problems)
        report.cohort.failures.push_back({report.slides.id, anonymiser.scrubbed(problem)});
    if (request.modelName.empty())
        return report;

    Analyser analyser(project, request.modelName, request.runtime);
    try {
        report.analysis = analyser.analyse(caseId, progress.slice(0.3, 0.7));
    } catch (const Error& error) {
        report.problem = anonymiser.scrubbed(error.what());
        return report;
    }
    if (!report.analysis->explanation.layers.empty()) {
        CohortSummary cohort = anonymised(
            cohortBeside(project, *report.analysis, analyser, progress.slice(0.7, 1)), anonymiser);
        cohort.failures.append_range(report.cohort.failures);
        report.cohort = std::move(cohort);
    }
    report.analysis = anonymised(*std::move(report.analysis), anonymiser);
    return report;
}

} // namespace stainscope
