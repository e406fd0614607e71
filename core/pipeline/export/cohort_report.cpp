#include "core/pipeline/export/cohort_report.h"

#include "core/base/error.h"
#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/reader_name.h"
#include "core/cohort/reading/reading_store.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/export/anonymised.h"
#include "core/pipeline/export/known_slides.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace stainscope {
namespace {

/// Opens only a case that has outlines for one.
std::optional<double> focusScoreOfCase(const Project& project, const Case& entry,
                                       const KnownSlides& known, const Progress& progress) {
    if (std::ranges::none_of(known.fingerprints, [&](const std::string& fingerprint) {
            return std::ranges::any_of(loadAnnotations(project, fingerprint), isGlandOrFocus);
        }))
        return std::nullopt;
    const CaseSlides slides =
        prepareCase(project, openCase(project, entry.id), progress.slice(0, 0.5));
    const auto focus =
        focusScoreOf(project, slides, loadCaseAnnotations(project, slides), progress.slice(0.5, 1));
    return focus && !std::isnan(focus->score) ? std::optional(focus->score) : std::nullopt;
}

ReaderAgreement anonymised(ReaderAgreement agreement, const Anonymiser& anonymiser) {
    for (Agreement& group : agreement.groups) {
        group.reader = exportedReaderName(group.reader, anonymiser);
        for (std::string& category : group.categories)
            category = anonymiser.scrubbed(category);
        for (Agreement::Pair& pair : group.pairs)
            pair.caseId.clear();
    }
    std::ranges::fill(agreement.notHeldOut, "");
    std::ranges::fill(agreement.failures, "");
    return agreement;
}

} // namespace

CohortReport gatherCohortReport(const Project& project, const ReportRequest& request,
                                const Progress& progress) {
    const Anonymiser anonymiser(project, request.naming);
    CohortReport report{.provenance = provenanceOf(project, request.modelName, anonymiser)};
    if (!request.modelName.empty())
        report.cohort = anonymised(summariseCohort(project, request.modelName, request.runtime,
                                                   Folds::HeldOut, progress.slice(0, 0.8)),
                                   anonymiser);
    report.synthetic = report.cohort.synthetic;

    const ReaderRecords readers = loadReaderRecords(project);
    for (const std::string& problem : readers.problems)
        report.problems.push_back(anonymiser.scrubbed(problem));
    if (!request.modelName.empty())
        report.agreement =
            anonymised(measureReaderAgreement(project, request.modelName, readers.records,
                                              request.runtime, progress.slice(0.8, 0.8)),
                       anonymiser);
    std::map<std::string, std::vector<Reading>> latest;
    for (const ReaderRecord& record : readers.records)
        if (!record.readings.empty())
            latest[record.caseId].push_back(anonymised(record.readings.back(), anonymiser));

    for (const Case& entry : project.cases) {
        const Progress step =
            progress.slice(0.8, 1).step(report.cases.size(), project.cases.size());
        step.report(0, "Collecting the findings");
        CohortReport::Row row{.name = anonymiser.caseName(entry.id),
                              .label = anonymiser.scrubbed(entry.label),
                              .readings = latest[entry.id]};
        for (const SlideEntry& slide : entry.slides)
            row.stains.push_back(anonymiser.scrubbed(slide.stain));
        const KnownSlides known = knownSlides(project, entry);
        report.synthetic = report.synthetic || known.synthetic;
        try {
            row.focusScore = focusScoreOfCase(project, entry, known, step);
        } catch (const Error& error) {
            report.problems.push_back(row.name + ": " + anonymiser.scrubbed(error.what()));
        }
        report.cases.push_back(std::move(row));
    }
    std::ranges::sort(report.cases, {}, &CohortReport::Row::name);
    return report;
}

} // namespace stainscope
