#include "core/pipeline/export/anonymised.h"

#include <algorithm>

namespace stainscope {
namespace {

void scrub(const Anonymiser& anonymiser, std::string& text) {
    text = anonymiser.scrubbed(text);
}

void scrub(const Anonymiser& anonymiser, std::vector<std::string>& texts) {
    for (std::string& text : texts)
        scrub(anonymiser, text);
}

void scrubAll(const Anonymiser& anonymiser, auto&... texts) {
    (scrub(anonymiser, texts), ...);
}

} // namespace

CaseSlides anonymised(CaseSlides slides, const Anonymiser& anonymiser) {
    slides.id = anonymiser.caseName(slides.id);
    for (CaseSlide& slide : slides.slides)
        scrubAll(anonymiser, slide.entry.stain, slide.problem);
    return slides;
}

Analysis anonymised(Analysis analysis, const Anonymiser& anonymiser) {
    analysis.caseId = anonymiser.caseName(analysis.caseId);
    scrubAll(anonymiser, analysis.modelName, analysis.warnings, analysis.explanation.stains,
             analysis.explanation.classes);
    return analysis;
}

CohortSummary anonymised(CohortSummary cohort, const Anonymiser& anonymiser) {
    if (anonymiser.naming() == Naming::RealIds)
        return cohort;
    scrubAll(anonymiser, cohort.labels, cohort.stains);
    for (CaseSummary& one : cohort.cases) {
        one.id = anonymiser.caseName(one.id);
        scrubAll(anonymiser, one.label, one.verdict.predictedClass, one.measures.stains);
    }
    for (std::string& id : cohort.notHeldOut)
        id = anonymiser.caseName(id);
    for (CohortSummary::Failure& failure : cohort.failures)
        failure = {anonymiser.caseName(failure.id), anonymiser.scrubbed(failure.cause)};
    std::ranges::sort(cohort.cases, {}, &CaseSummary::id);
    std::ranges::sort(cohort.notHeldOut);
    std::ranges::sort(cohort.failures, {}, &CohortSummary::Failure::id);
    return cohort;
}

} // namespace stainscope
