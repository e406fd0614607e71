#include "core/pipeline/measure/focus_score.h"

#include "core/base/error.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/measure/measurable.h"
#include "core/pipeline/measure/scanline_region.h"
#include "core/pipeline/nuclei/slide_nuclei.h"

#include <QLatin1StringView>
#include <QLocale>

#include <algorithm>
#include <cmath>
#include <format>
#include <iterator>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

/// Every pair is tested for overlap. A gland full of foci has a few dozen.
constexpr std::size_t mostFocusMarks = 10'000;

bool isOfClass(const Annotation& annotation, QLatin1StringView name) {
    return annotation.role == Annotation::Role::Annotation &&
           name.compare(QUtf8StringView(annotation.classification.name), Qt::CaseInsensitive) == 0;
}

bool isGland(const Annotation& annotation) {
    return annotation.roi.hasArea() && isOfClass(annotation, QLatin1StringView(glandClass));
}

bool isFocus(const Annotation& annotation) {
    return annotation.roi.kind != Roi::Kind::Line &&
           isOfClass(annotation, QLatin1StringView(focusClass));
}

/// Shapes on the scored slide, in rows of a micrometre.
ScanlineRegion regionOf(const CaseSlide& slide, std::span<const Roi> shapes) {
    return {shapes, slide.tissue->area, 1 / *slide.mpp};
}

double squareMmOf(const CaseSlide& slide, double squarePixels) {
    return squarePixels * std::pow(*slide.mpp / 1000, 2);
}

std::vector<SlidePoint> cellsWithin(const std::vector<SlidePoint>& byHeight,
                                    const ScanlineRegion& region) {
    const auto from = [&](double y) {
        return std::ranges::lower_bound(byHeight, y, {}, &SlidePoint::y);
    };
    const SlideRect& box = region.bounds();
    std::vector<SlidePoint> within;
    std::copy_if(from(box.y), from(box.y + box.height), std::back_inserter(within),
                 [&](SlidePoint cell) { return region.contains(cell); });
    return within;
}

/// Outlines that overlap.
struct Group {
    std::vector<std::string> ids;
    std::vector<Roi> shapes;
    ScanlineRegion region;
    bool hasPoint = false;
};

/// The annotations of the score, on its slide.
struct Outlines {
    std::vector<Roi> glands;
    std::vector<Group> groups;
    std::vector<LymphoidFocus> points;
    bool isOnlyProposed = true;
    bool hasDoubtfulPlace = false;

    Outlines(const CaseSlides& slides, std::size_t scored, std::span<const Annotation> annotations);

private:
    void addOutline(const CaseSlide& slide, const std::string& id, Roi shape);
};

Outlines::Outlines(const CaseSlides& slides, std::size_t scored,
                   std::span<const Annotation> annotations) {
    const CaseSlide& slide = slides.slides[scored];
    std::size_t marks = 0;
    for (const Annotation& annotation : annotations | std::views::filter(isGlandOrFocus)) {
        std::optional<Roi> shape = roiOn(slides, annotation, scored);
        if (!shape)
            continue;
        isOnlyProposed &= annotation.isProposed;
        hasDoubtfulPlace |= isCarriedDoubtfully(slides, annotation, scored);
        marks += shape->hasArea() ? 1 : shape->vertexCount();
        if (marks > mostFocusMarks)
            throw Error("The focus score takes up to {} outlines and points.", mostFocusMarks);
        if (isGland(annotation))
            glands.push_back(std::move(*shape));
        else if (shape->hasArea())
            addOutline(slide, annotation.id, std::move(*shape));
        else
            for (const auto [index, place] : shape->parts.front().vertices | std::views::enumerate)
                points.push_back({.annotations = {annotation.id},
                                  .point = static_cast<std::size_t>(index),
                                  .place = place});
    }
    const std::vector<LymphoidFocus> everyPoint = points;
    std::erase_if(points, [&](const LymphoidFocus& mark) {
        const auto around = std::ranges::find_if(
            groups, [&](const Group& group) { return group.region.contains(mark.place); });
        if (around == groups.end())
            return false;
        // An annotation of several points is more than this focus.
        if (std::ranges::count(everyPoint, mark.annotations, &LymphoidFocus::annotations) == 1)
            around->ids.append_range(mark.annotations);
        return around->hasPoint = true;
    });
}

void Outlines::addOutline(const CaseSlide& slide, const std::string& id, Roi shape) {
    Group added{.ids = {id}, .region = regionOf(slide, {&shape, 1})};
    added.shapes.push_back(std::move(shape));
    const auto overlaps = [&](const Group& group) { return group.region.overlaps(added.region); };
    const auto first = std::ranges::find_if(groups, overlaps);
    if (first == groups.end()) {
        groups.push_back(std::move(added));
        return;
    }
    const auto takeIn = [&](const Group& group) {
        first->ids.append_range(group.ids);
        first->shapes.append_range(group.shapes);
        return true;
    };
    groups.erase(
        std::remove_if(first + 1, groups.end(),
                       [&](const Group& other) { return overlaps(other) && takeIn(other); }),
        groups.end());
    takeIn(added);
    first->region = regionOf(slide, first->shapes);
}

/// Leaves out the rows between every 16th.
double tissueShareOf(const CaseSlide& slide, const ScanlineRegion& region) {
    const double rowHeight = 1 / *slide.mpp;
    const SlideRect& box = region.bounds();
    double all = 0;
    double onTissue = 0;
    for (auto row = std::lround(box.y / rowHeight); row * rowHeight < box.y + box.height; row += 16)
        for (const auto [from, to] : region.row(row)) {
            all += to - from;
            onTissue += (to - from) *
                        slide.tissue->tissueShare({from, row * rowHeight, to - from, rowHeight});
        }
    return onTissue / all;
}

LymphoidFocus focusOf(const CaseSlide& slide, const Group& group, const ScanlineRegion& gland,
                      const GlandSurvey* survey) {
    LymphoidFocus focus{.annotations = group.ids,
                        .place = group.region.innerPoint(),
                        .area = squareMmOf(slide, group.region.area())};
    if (survey) {
        focus.cells = cellsWithin(survey->lymphocytes, group.region);
        focus.lymphocytes = std::ssize(focus.cells);
    }
    if (!group.region.overlaps(gland))
        focus.status = LymphoidFocus::Status::OutsideGland;
    else if (!focus.lymphocytes)
        focus.status = LymphoidFocus::Status::CountedByReader;
    else if (*focus.lymphocytes < leastLymphocytes)
        focus.status = group.hasPoint ? LymphoidFocus::Status::CountedByReader
                                      : LymphoidFocus::Status::TooFewLymphocytes;
    return focus;
}

std::vector<std::string> warningsOf(const FocusScore& score, const Outlines& outlines,
                                    double tissueShare, bool hasCounts) {
    std::vector<std::string> warnings;
    if (score.glandArea == 0)
        warnings.emplace_back("No gland is outlined, so there is no score.");
    else if (score.glandArea < scoredSquareMm)
        warnings.push_back(std::format(
            "Very little gland: {:.2f} mm², where at least {} mm² is advised. A single focus "
            "would score {:.1f}.",
            score.glandArea, advisedGlandSquareMm, scoredSquareMm / score.glandArea));
    else if (score.glandArea < advisedGlandSquareMm)
        warnings.push_back(
            std::format("Little gland: {:.2f} mm², where at least {} mm² is advised.",
                        score.glandArea, advisedGlandSquareMm));
    if (tissueShare < 0.8)
        warnings.push_back(std::format("{:.0f}% of the outlined gland is not usable tissue. Glass "
                                       "within the outline lowers the score.",
                                       100 * (1 - tissueShare)));
    if (outlines.hasDoubtfulPlace)
        warnings.emplace_back("Some outlines come from another stain by a doubtful alignment.");
    if (!hasCounts && !outlines.groups.empty())
        warnings.emplace_back("Lymphocytes were not counted, so every outlined focus is taken as "
                              "one.");
    return warnings;
}

} // namespace

QString scoreText(double score) {
    return QLocale().toString(score < 1 ? std::min(score, 0.99) : score, 'f', 2);
}

std::size_t slideForFoci(const CaseSlides& slides) {
    const auto found =
        std::ranges::find(slides.slides, Staining::HaematoxylinEosin,
                          [](const auto& one) { return stainingOf(one.entry.stain); });
    if (found == slides.slides.end())
        throw Error("The focus score is read on H&E, and the case has no such slide.");
    if (const std::string reason = whyUnmeasurable(*found); !reason.empty())
        throw Error("The focus score is read on H&E. {}", reason);
    return found - slides.slides.begin();
}

bool isGlandOrFocus(const Annotation& annotation) {
    return isGland(annotation) || isFocus(annotation);
}

FocusScore scoreFoci(const CaseSlides& slides, std::span<const Annotation> annotations,
                     const GlandSurvey* survey) {
    FocusScore score{.slide = slideForFoci(slides)};
    const CaseSlide& slide = slides.slides[score.slide];
    const Outlines outlines(slides, score.slide, annotations);
    const ScanlineRegion gland = regionOf(slide, outlines.glands);
    for (const Group& group : outlines.groups)
        score.foci.push_back(focusOf(slide, group, gland, survey));
    for (const LymphoidFocus& point : outlines.points)
        score.foci.emplace_back(point).status = gland.contains(point.place)
                                                    ? LymphoidFocus::Status::CountedByReader
                                                    : LymphoidFocus::Status::OutsideGland;

    score.glandArea = squareMmOf(slide, gland.area());
    score.focusCount = static_cast<int>(std::ranges::count_if(score.foci, &LymphoidFocus::counts));
    if (score.glandArea > 0)
        score.score = scoredSquareMm * score.focusCount / score.glandArea;
    score.isOnlyProposed = outlines.isOnlyProposed;
    score.warnings = warningsOf(score, outlines, tissueShareOf(slide, gland), survey != nullptr);
    return score;
}

std::optional<FocusScore> focusScoreOf(const Project& project, const CaseSlides& slides,
                                       std::span<const Annotation> annotations,
                                       const Progress& progress) {
    if (std::ranges::none_of(annotations, isGlandOrFocus))
        return std::nullopt;
    const CaseSlide& slide = slides.slides[slideForFoci(slides)];
    if (*slide.mpp > coarsestCellMpp)
        return scoreFoci(slides, annotations, nullptr);
    const GlandSurvey survey = surveyGland(project, slide, progress);
    return scoreFoci(slides, annotations, &survey);
}

AnnotationChange proposeFoci(const CaseSlides& slides, std::span<const Annotation> annotations,
                             const GlandSurvey& survey, OwnOutlines own) {
    const std::size_t scored = slideForFoci(slides);
    const CaseSlide& slide = slides.slides[scored];
    AnnotationChange change;
    std::vector<Annotation> kept;
    for (const Annotation& annotation : annotations | std::views::filter(isGlandOrFocus)) {
        if (annotation.isProposed || own == OwnOutlines::Replace)
            change.removed.push_back(annotation.id);
        else
            kept.push_back(annotation);
    }
    const auto propose = [&](const Roi& shape, const char* className) {
        change.put.push_back({.slide = slide.fingerprint,
                              .roi = shape,
                              .classification = classNamed(className),
                              .isProposed = true});
    };

    Outlines outlines(slides, scored, kept);
    const ScanlineRegion ownGland = regionOf(slide, outlines.glands);
    for (const Roi& shape : survey.glands) {
        if (!regionOf(slide, {&shape, 1}).overlaps(ownGland)) {
            propose(shape, glandClass);
            outlines.glands.push_back(shape);
        }
    }
    const ScanlineRegion gland = regionOf(slide, outlines.glands);
    for (const Roi& shape : survey.aggregates) {
        const ScanlineRegion region = regionOf(slide, {&shape, 1});
        const auto overlaps = [&](const Group& group) { return group.region.overlaps(region); };
        if (region.overlaps(gland) && std::ranges::none_of(outlines.groups, overlaps) &&
            std::ssize(cellsWithin(survey.lymphocytes, region)) >= leastLymphocytes)
            propose(shape, focusClass);
    }
    return change;
}

} // namespace stainscope
