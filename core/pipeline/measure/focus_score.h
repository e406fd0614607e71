#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/pipeline/measure/gland_survey.h"

#include <QString>

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

// The Sjögren focus score is made of annotations of two classes, drawn on any stain. Areas of class
// Gland are the gland. Areas of class Focus are foci if they hold enough lymphocytes, and a point
// of that class is the reader's word for one, which needs no count.
namespace stainscope {

constexpr auto glandClass = "Gland";
constexpr auto focusClass = "Focus";

/// The score is the number of foci in this many mm².
constexpr double scoredSquareMm = 4;
/// The least gland that consensus guidance asks for (Fisher et al., Ann Rheum Dis 2017).
constexpr double advisedGlandSquareMm = 8;

/// Outlines that overlap are one focus, together with the points in them.
struct LymphoidFocus {
    enum class Status { Counted, CountedByReader, TooFewLymphocytes, OutsideGland };

    /// The ids of its annotations.
    std::vector<std::string> annotations;
    /// For a lone point: which of its annotation's points it is.
    std::size_t point = 0;
    /// On the scored slide, and within the focus.
    SlidePoint place;
    /// In mm².
    double area = 0;
    /// Empty for a point, and on a slide that cannot show them.
    std::optional<int> lymphocytes;
    /// Their centres.
    std::vector<SlidePoint> cells;
    Status status = Status::Counted;

    [[nodiscard]] bool counts() const {
        return status == Status::Counted || status == Status::CountedByReader;
    }
};

struct FocusScore {
    /// The slide on which all is measured.
    std::size_t slide = 0;
    /// In mm².
    double glandArea = 0;
    std::vector<LymphoidFocus> foci;
    /// How many of `foci` count.
    int focusCount = 0;
    /// NaN without a gland.
    double score = std::numeric_limits<double>::quiet_NaN();
    /// Nobody has drawn or edited any of the outlines.
    bool isOnlyProposed = false;
    /// They name no file.
    std::vector<std::string> warnings;
};

/// To two decimals, and never rounded up to the 1 from which a biopsy counts as positive.
QString scoreText(double score);

/// The case's H&E slide. Throws an Error if it has none that can be measured.
std::size_t slideForFoci(const CaseSlides& slides);

/// Whether it is part of the score.
bool isGlandOrFocus(const Annotation& annotation);

/// Takes milliseconds. `slides` are prepared. Without `survey` every outlined focus counts.
FocusScore scoreFoci(const CaseSlides& slides, std::span<const Annotation> annotations,
                     const GlandSurvey* survey);

/// The same, with the survey that it needs. Empty if no annotation is part of the score.
std::optional<FocusScore> focusScoreOf(const Project& project, const CaseSlides& slides,
                                       std::span<const Annotation> annotations,
                                       const Progress& progress = {});

/// What a new proposal does to the outlines that people have drawn or edited.
enum class OwnOutlines { Keep, Replace };

/// Proposes the gland and its foci in place of earlier proposals. Nothing is proposed over an
/// outline that is kept.
AnnotationChange proposeFoci(const CaseSlides& slides, std::span<const Annotation> annotations,
                             const GlandSurvey& survey, OwnOutlines own = OwnOutlines::Keep);

} // namespace stainscope
