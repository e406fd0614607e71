#pragma once

#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/reading/reading_store.h"
#include "core/pipeline/case_slides.h"

#include <string>

namespace stainscope::test {

/// Saves a rectangle on the case's first slide.
inline Annotation annotate(const Project& project, const std::string& caseId,
                           const std::string& className, const SlideRect& box,
                           const std::string& name = {}, const std::string& note = {}) {
    Annotation made{.slide = openCase(project, caseId).slides.front().fingerprint,
                    .roi = Roi::inBox(Roi::Kind::Rectangle, box),
                    .classification = classNamed(className),
                    .name = name,
                    .note = note};
    saveAnnotationChange(project, made.slide, {.put = {made}});
    return made;
}

/// Commits a reading with one score on the first of the shipped sheets.
inline void read(const Project& project, const std::string& caseId, const std::string& reader,
                 const std::string& diagnosis, const std::string& comment = {}) {
    const ScoreSheet sheet = loadScoreSheets(project).sheets.at(0);
    Assessment assessment{.diagnosis = diagnosis, .comment = comment};
    assessment.setScore(sheet, sheet.items.front().name, 2);
    commitReading(project, caseId, reader, assessment);
}

} // namespace stainscope::test
