#include "core/pipeline/case_annotations.h"

#include "core/base/error.h"
#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/annotations/interchange.h"
#include "core/io/files.h"
#include "core/io/record.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <set>
#include <unordered_map>
#include <unordered_set>

namespace stainscope {
namespace {

bool overlap(const SlideRect& a, const SlideRect& b) {
    return a.x <= b.x + b.width && b.x <= a.x + a.width && a.y <= b.y + b.height &&
           b.y <= a.y + a.height;
}

/// Equal for two readings of one shape from a file that has no ids.
std::string contentOf(const Annotation& annotation) {
    return digest(record::pack(annotation.roi, annotation.classification.name, annotation.name,
                               annotation.note));
}

SlidePoint sumOfVertices(const Roi& roi) {
    SlidePoint sum;
    roi.forEachRing(
        [&](const Roi::Vertices& ring) { sum = std::ranges::fold_left(ring, sum, std::plus()); });
    return sum;
}

/// QuPath rounds to a hundredth of a pixel, and may begin a ring elsewhere.
bool cameBackUnchanged(const Annotation& sent, const Annotation& back) {
    constexpr double rounding = 0.02;
    const SlideRect a = sent.roi.bounds();
    const SlideRect b = back.roi.bounds();
    const double drift = rounding * std::sqrt(back.roi.vertexCount());
    return sent.classification.name == back.classification.name && sent.name == back.name &&
           sent.note == back.note && distance(a.centre(), b.centre()) < rounding &&
           std::hypot(a.width - b.width, a.height - b.height) < rounding &&
           (sent.roi.kind == Roi::Kind::Ellipse ||
            (sent.roi.vertexCount() == back.roi.vertexCount() &&
             distance(sumOfVertices(sent.roi), sumOfVertices(back.roi)) < drift));
}

} // namespace

std::vector<Annotation> loadCaseAnnotations(const Project& project, const CaseSlides& slides) {
    std::vector<Annotation> annotations;
    std::set<std::string_view> seen;
    for (const CaseSlide& slide : slides.slides)
        if (slide.slide && seen.insert(slide.fingerprint).second)
            annotations.append_range(loadAnnotations(project, slide.fingerprint) |
                                     std::views::as_rvalue);
    return annotations;
}

std::optional<std::size_t> slideOf(const CaseSlides& slides, const Annotation& annotation) {
    const auto found = std::ranges::find(slides.slides, annotation.slide, &CaseSlide::fingerprint);
    if (found == slides.slides.end() || !found->slide)
        return {};
    return found - slides.slides.begin();
}

bool canCarryOver(const CaseSlides& slides, std::size_t from, std::size_t to) {
    const auto isPlaced = [&](std::size_t index) {
        return slides.slides[index].slide && slides.slides[index].aligned;
    };
    return from == to || (isPlaced(from) && isPlaced(to));
}

std::optional<Roi> roiOn(const CaseSlides& slides, const Annotation& annotation,
                         std::size_t slide) {
    const std::optional<std::size_t> own = slideOf(slides, annotation);
    if (!own || !canCarryOver(slides, *own, slide))
        return {};
    if (*own == slide)
        return annotation.roi;
    return carriedOver(annotation.roi, slides.slides[*own].alignment,
                       slides.slides[slide].alignment);
}

RoiSize sizeOf(const Roi& roi, std::optional<double> mpp) {
    if (!mpp)
        return {roi.length(), roi.area(), true};
    return {roi.length() * *mpp, roi.area() * *mpp * *mpp / 1e6};
}

std::vector<Annotation> readAnnotationFiles(const std::vector<std::filesystem::path>& files,
                                            const CaseSlide& slide, const Progress& progress) {
    std::vector<Annotation> all;
    for (const std::filesystem::path& file : files) {
        std::vector<Annotation> read = readAnnotationFile(
            file, slide.slide ? slide.slide->info().bounds : SlideRect(), progress);
        if (read.empty())
            throw Error("{} holds no shape.", file.string());
        all.append_range(read | std::views::as_rvalue);
    }
    return all;
}

AnnotationImport planAnnotationImport(std::vector<Annotation> read, const CaseSlide& slide,
                                      const std::vector<Annotation>& existing, OnSameId onSameId) {
    if (!slide.slide)
        throw Error("The {} slide has no image to put annotations on.", slide.entry.stain);
    const SlideRect scanned = slide.slide->info().bounds;
    if (!read.empty() && std::ranges::none_of(read, [&](const Annotation& annotation) {
            return overlap(annotation.roi.bounds(), scanned);
        }))
        throw Error(
            "None of the shapes lies on the {} slide, which is {:.0f} × {:.0f} pixels. They "
            "were probably drawn on another slide.",
            slide.entry.stain, scanned.width, scanned.height);

    std::unordered_map<std::string_view, const Annotation*> byId;
    std::unordered_set<std::string> contents;
    for (const Annotation& old : existing) {
        byId[old.id] = &old;
        if (old.slide == slide.fingerprint)
            contents.insert(contentOf(old));
    }
    AnnotationImport plan;
    std::unordered_set<std::string> idsRead;
    for (Annotation& annotation : read) {
        annotation.slide = slide.fingerprint;
        if (!idsRead.insert(annotation.id).second)
            annotation.id = newAnnotationId();
        const auto sameId = byId.find(annotation.id);
        const bool isBack = sameId != byId.end() && sameId->second->slide == slide.fingerprint;
        if ((isBack && cameBackUnchanged(*sameId->second, annotation)) ||
            (!contents.empty() && contents.contains(contentOf(annotation)))) {
            ++plan.knownCount;
            continue;
        }
        if (isBack && onSameId == OnSameId::Replace)
            ++plan.replacedCount;
        else if (sameId != byId.end())
            annotation.id = newAnnotationId();
        plan.put.push_back(std::move(annotation));
    }
    return plan;
}

} // namespace stainscope
