#include "core/pipeline/export/findings.h"

#include "core/base/error.h"
#include "core/cohort/reader_name.h"
#include "core/cohort/reading/reading_store.h"
#include "core/io/text.h"
#include "core/pipeline/case_annotations.h"

#include <limits>
#include <utility>

namespace stainscope {
namespace {

void anonymise(FilledSheet& filled, const auto& scrub) {
    scrub(filled.sheet.title, filled.sheet.description);
    for (std::string& diagnosis : filled.sheet.diagnoses)
        scrub(diagnosis);
    for (ScoreItem& item : filled.sheet.items) {
        scrub(item.name, item.stain);
        for (std::string& level : item.levels)
            scrub(level);
    }
    for (const auto& [item, score] : std::exchange(filled.scores, {})) {
        std::string name = item;
        scrub(name);
        filled.scores[name] = score;
    }
}

ResultTable annotationTable(const std::vector<Annotation>& annotations, const CaseSlides& slides) {
    constexpr double missing = std::numeric_limits<double>::quiet_NaN();
    ResultTable table{{"case", "stain", "class", "name", "note", "area_mm2", "length_um"}, {}};
    for (const Annotation& one : annotations) {
        const CaseSlide& slide = slides.slides[slideOf(slides, one).value()];
        const RoiSize size = sizeOf(one.roi, slide.mpp);
        table.rows.push_back({slides.id, slide.entry.stain, one.classification.name, one.name,
                              one.note, size.isInPixels || !one.roi.hasArea() ? missing : size.area,
                              size.isInPixels ? missing : size.length});
    }
    return table;
}

} // namespace

Reading anonymised(Reading reading, const Anonymiser& anonymiser) {
    const auto scrub = [&](auto&... texts) { ((texts = anonymiser.scrubbed(texts)), ...); };
    reading.reader = exportedReaderName(reading.reader, anonymiser);
    scrub(reading.assessment.diagnosis, reading.assessment.comment);
    for (FilledSheet& filled : reading.assessment.sheets)
        anonymise(filled, scrub);
    return reading;
}

Findings findingsOf(const Project& project, const CaseSlides& slides, const Anonymiser& anonymiser,
                    const Progress& progress) {
    Findings findings{.annotations = loadCaseAnnotations(project, slides),
                      .dab = knownDab(project, slides)};
    const DabThresholds thresholds = loadDabThresholds(project);
    for (StainDab& stain : findings.dab) {
        const double threshold = thresholds.of(stain.stain);
        stain.stain = anonymiser.scrubbed(stain.stain);
        findings.thresholds.set(stain.stain, threshold);
    }
    try {
        findings.focus = focusScoreOf(project, slides, findings.annotations, progress);
    } catch (const Error& error) {
        findings.focusProblem = anonymiser.scrubbed(error.what());
    }
    const Project alone{.folder = project.folder, .cases = {{.id = slides.id}}};
    for (const ReaderRecord& record : loadReaderRecords(alone).records)
        for (const Reading& reading : record.readings)
            findings.readings.push_back(anonymised(reading, anonymiser));
    for (Annotation& annotation : findings.annotations)
        annotation = scrubbed(std::move(annotation),
                              [&](std::string_view text) { return anonymiser.scrubbed(text); });
    return findings;
}

std::map<std::string, ResultTable> findingsTables(const Findings& findings,
                                                  const CaseSlides& slides) {
    ResultTable readings{{"case", "reader", "time", "blindness", "diagnosis", "comment"}, {}};
    ResultTable scores{{"case", "reader", "time", "sheet", "item", "score"}, {}};
    for (const Reading& one : findings.readings) {
        readings.rows.push_back({slides.id, one.reader, one.time, describeBlindness(one),
                                 one.assessment.diagnosis, one.assessment.comment});
        for (const FilledSheet& filled : one.assessment.sheets)
            for (const auto& [item, score] : filled.scores)
                scores.rows.push_back({slides.id, one.reader, one.time, filled.sheet.title, item,
                                       static_cast<double>(score)});
    }
    ResultTable focus{{"case", "focus_score", "foci", "gland_mm2", "warnings"}, {}};
    if (const auto& score = findings.focus)
        focus.rows.push_back({slides.id, score->score, static_cast<double>(score->focusCount),
                              score->glandArea, joined(score->warnings, " ")});

    std::map<std::string, ResultTable> tables{
        {"readings", readings},
        {"scores", scores},
        {"annotations", annotationTable(findings.annotations, slides)},
        {"dab", dabTable(slides.id, nullptr, findings.dab, findings.thresholds)},
        {"focus-score", focus}};
    std::erase_if(tables, [](const auto& named) { return named.second.rows.empty(); });
    return tables;
}

} // namespace stainscope
