#pragma once

#include "core/base/progress.h"
#include "core/pipeline/case_slides.h"
#include "core/pipeline/embedder.h"

#include <QImage>

#include <array>
#include <optional>
#include <vector>

namespace stainscope {

/// Micrometres: right, up, and towards someone who looks at the first section.
using StackPoint = std::array<double, 3>;

/// A case's sections, aligned and set one behind the other.
struct SectionStack {
    CaseSlides slides;
    CasePatches patches;
    /// What every picture covers.
    CaseRect area;
    /// By slide: RGBA8888, with a frame and the stain's name, and clear where there is no tissue.
    std::vector<QImage> pictures;
    /// By node.
    std::vector<StackPoint> nodes;

    [[nodiscard]] StackPoint place(CasePoint point, std::size_t slide) const;
    /// The first patch on the line, which starts at `from` and ends at `to`.
    [[nodiscard]] std::optional<std::size_t> pick(StackPoint from, StackPoint to) const;
};

/// Reads the slides, so it belongs on a worker.
SectionStack stackSections(CaseSlides slides, CasePatches patches, const Progress& progress = {});

} // namespace stainscope
