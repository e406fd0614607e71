#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/pipeline/case_slides.h"

#include <filesystem>
#include <optional>
#include <vector>

namespace stainscope {

/// Of every slide that opened, slide by slide.
std::vector<Annotation> loadCaseAnnotations(const Project& project, const CaseSlides& slides);

/// The index of the slide that it was drawn on. Empty if that is not among them.
std::optional<std::size_t> slideOf(const CaseSlides& slides, const Annotation& annotation);

/// Whether both slides have pixels and an alignment. It may be a doubtful one.
bool canCarryOver(const CaseSlides& slides, std::size_t from, std::size_t to);

/// Its shape in the pixels of any slide of the case. Empty unless canCarryOver().
std::optional<Roi> roiOn(const CaseSlides& slides, const Annotation& annotation, std::size_t slide);

/// In µm and mm², or in pixels where the slide has no scale.
struct RoiSize {
    double length = 0;
    double area = 0;
    bool isInPixels = false;
};

RoiSize sizeOf(const Roi& roi, std::optional<double> mpp);

/// What an import does to a case.
struct AnnotationImport {
    std::vector<Annotation> put;
    /// How many of `put` take the place of an earlier state of themselves.
    std::size_t replacedCount = 0;
    /// How many were left out because the slide has them already.
    std::size_t knownCount = 0;
};

/// What becomes of a slide's annotation when one with its id, but changed, is imported.
enum class OnSameId { KeepBoth, Replace };

/// GeoJSON or ASAP XML, in the pixels of `slide`. Throws an Error if a file holds no shape.
std::vector<Annotation> readAnnotationFiles(const std::vector<std::filesystem::path>& files,
                                            const CaseSlide& slide, const Progress& progress = {});

/// Puts what was read from a file on `slide`, beside the case's `existing` annotations. Throws an
/// Error if the slide has no pixels, or if all of them lie off it.
AnnotationImport planAnnotationImport(std::vector<Annotation> read, const CaseSlide& slide,
                                      const std::vector<Annotation>& existing,
                                      OnSameId onSameId = OnSameId::KeepBoth);

} // namespace stainscope
