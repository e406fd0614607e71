#include "core/pipeline/case_annotations.h"
#include "viz/annotations/annotation_text.h"
#include "viz/report/report_draft.h"

#include <QDateTime>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(CaseFindings)
};

QString timeOf(const Reading& reading) {
    return QDateTime::fromString(text(reading.time), Qt::ISODate)
        .toUTC()
        .toString("yyyy-MM-dd HH:mm 'UTC'");
}

/// The latest of one reader's readings in full, and what they had said before.
void addReader(ReportDraft& draft, std::span<const Reading> readings) {
    const Reading& latest = readings.back();
    draft.subheading(text(latest.reader));
    std::vector<QStringList> rows{{Text::tr("Diagnosis"), text(latest.assessment.diagnosis)},
                                  {readings.size() > 1 ? Text::tr("Amended") : Text::tr("Read"),
                                   timeOf(latest) + " · " + text(describeBlindness(latest))}};
    for (const Reading& earlier : readings.first(readings.size() - 1) | std::views::reverse)
        rows.push_back({Text::tr("Earlier"), text(earlier.assessment.diagnosis) + " · " +
                                                 timeOf(earlier) + " · " +
                                                 text(describeBlindness(earlier))});
    if (!latest.assessment.comment.empty())
        rows.push_back({Text::tr("Comment"), text(latest.assessment.comment)});
    draft.table({}, rows);

    for (const auto& [sheet, scores] : latest.assessment.sheets) {
        rows.clear();
        for (const ScoreItem& item : sheet.items) {
            const auto score = scores.find(item.name);
            rows.push_back(
                score == scores.end()
                    ? QStringList{text(item.name), "–", Text::tr("Not scored")}
                    : QStringList{text(item.name),
                                  Text::tr("%1 of %2").arg(score->second).arg(item.highest()),
                                  text(item.meaning(score->second))});
        }
        draft.table({text(sheet.title), Text::tr("Score"), Text::tr("Meaning")}, rows);
    }
}

void addFocusScore(ReportDraft& draft, const Findings& findings) {
    if (!findings.focus && findings.focusProblem.empty())
        return;
    draft.subheading(Text::tr("Focus score"));
    if (!findings.focus)
        return draft.callout(text(findings.focusProblem), reportWarning);
    const FocusScore& focus = *findings.focus;
    if (!std::isnan(focus.score))
        draft.paragraph(Text::tr("%1 foci per 4 mm²: %L2 in %L3 mm² of gland.")
                            .arg(scoreText(focus.score))
                            .arg(focus.focusCount)
                            .arg(focus.glandArea, 0, 'f', 2));
    if (focus.isOnlyProposed)
        draft.callout(Text::tr("The outlines are as the program proposed them. Nobody has edited "
                               "them."),
                      reportWarning);
    for (const std::string& warning : focus.warnings)
        draft.callout(text(warning), reportWarning);
}

void addDab(ReportDraft& draft, const Findings& findings) {
    if (findings.dab.empty())
        return;
    const auto number = [](double value, int decimals, const char* unit = "") {
        return std::isnan(value) ? "–" : QString("%L1").arg(value, 0, 'f', decimals) + unit;
    };
    std::vector<QStringList> rows;
    for (const StainDab& stain : findings.dab) {
        const double threshold = findings.thresholds.of(stain.stain);
        const DabFigures figures = stain.at(threshold);
        rows.push_back(
            {text(stain.stain), number(threshold, 2), number(100 * figures.areaShare, 1, "%"),
             number(100 * figures.cellShare, 1, "%"), number(figures.positiveCellsPerSquareMm, 0)});
    }
    draft.subheading(Text::tr("DAB in all the tissue"));
    draft.table({Text::tr("Stain"), Text::tr("Threshold (OD)"), Text::tr("Positive area"),
                 Text::tr("Positive cells"), Text::tr("Per mm²")},
                rows);
    for (const StainDab& stain : findings.dab)
        for (const std::string& warning : stain.warnings)
            draft.callout(text(stain.stain + ": " + warning), reportWarning);
}

QString classText(const Annotation& annotation) {
    const std::string& name = annotation.classification.name;
    return name.empty() ? Text::tr("No class") : text(name);
}

void addAnnotations(ReportDraft& draft, const CaseReport& content) {
    const std::vector<Annotation>& all = content.findings.annotations;
    if (all.empty())
        return;
    draft.subheading(Text::tr("Annotations"));
    const std::vector<Annotation> listed = listedAnnotations(content.findings);
    std::vector<QStringList> rows;
    for (const Annotation& one : listed) {
        const CaseSlide& slide = content.slides.slides[slideOf(content.slides, one).value()];
        rows.push_back({QString::number(rows.size() + 1), text(slide.entry.stain), classText(one),
                        sizeText(one.roi, slide.mpp), text(one.name + '\n' + one.note).trimmed()});
    }
    draft.table({Text::tr("No."), Text::tr("Stain"), Text::tr("Class"), Text::tr("Size"),
                 Text::tr("Name and note")},
                rows);
    if (listed.size() == all.size())
        return;

    std::map<QString, std::size_t> counts;
    for (const Annotation& one : all)
        ++counts[classText(one)];
    rows.clear();
    for (const auto& [name, count] : counts)
        rows.push_back({name, QString("%L1").arg(count)});
    draft.lead(
        Text::tr("Of %L1 annotations, %L2 are listed and drawn. A case bundle holds them all.")
            .arg(all.size())
            .arg(listed.size()));
    draft.table({Text::tr("Class"), Text::tr("Annotations")}, rows);
}

} // namespace

std::vector<Annotation> listedAnnotations(const Findings& findings) {
    // Another program's cells run to millions.
    constexpr std::size_t mostWithoutNotes = 60;
    std::vector<Annotation> listed;
    std::size_t withoutNotes = 0;
    for (const Annotation& one : findings.annotations)
        if (one.role == Annotation::Role::Annotation &&
            (!one.note.empty() || ++withoutNotes <= mostWithoutNotes))
            listed.push_back(one);
    return listed;
}

void addFindings(ReportDraft& draft, const CaseReport& content) {
    const Findings& findings = content.findings;
    draft.heading(Text::tr("Reader's findings"));
    if (findings.readings.empty())
        draft.paragraph(Text::tr("This report holds no reading of the case."), faintText);
    for (const CohortSummary::Failure& failure : content.cohort.failures)
        if (failure.id == content.slides.id)
            draft.callout(Text::tr("A reading is left out. %1").arg(text(failure.cause)),
                          reportWarning);
    const auto sameReader = [](const Reading& first, const Reading& second) {
        return isSameReader(first.reader, second.reader);
    };
    for (const auto readings : findings.readings | std::views::chunk_by(sameReader))
        addReader(draft, readings);
    addFocusScore(draft, findings);
    addDab(draft, findings);
    addAnnotations(draft, content);
}

} // namespace stainscope
