#pragma once

#include "core/align/alignment.h"
#include "core/base/progress.h"
#include "core/cohort/project.h"
#include "core/cohort/slide_edits.h"
#include "core/slide/slide.h"
#include "core/tissue/patch_grid.h"

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

struct CaseSlide {
    SlideEntry entry;
    /// Null if there are only features, or if `problem` says why the file did not open.
    std::shared_ptr<const Slide> slide;
    std::string problem;
    std::string fingerprint;
    SlideEdits edits;

    /// Empty if unknown: the slide can be viewed, but not analysed.
    std::optional<double> mpp;
    std::string mppSource;

    /// With the user's regions. Null until prepared.
    std::shared_ptr<const TissueMask> tissue;
    /// Until `aligned`, it leaves the slide where it lies.
    Alignment alignment{1};
    bool aligned = false;
};

/// One case's open slides, in the order of Case::slides. Cheap to copy.
struct CaseSlides {
    std::string id;
    std::vector<CaseSlide> slides;

    /// Whether every slide that opened has its mask and alignment.
    [[nodiscard]] bool isPrepared() const;
};

/// The slide that the others are aligned to: the first that has pixels, or else the first.
std::size_t referenceOf(const std::vector<CaseSlide>& slides);

/// Quick: takes masks and alignments from the cache, and computes none.
CaseSlides openCase(const Project& project, const std::string& caseId);

/// Computes and caches the masks and alignments that are missing.
CaseSlides prepareCase(const Project& project, CaseSlides opened, const Progress& progress = {});

} // namespace stainscope
