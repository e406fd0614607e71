#pragma once

#include "core/base/progress.h"
#include "core/pipeline/case_slides.h"
#include "core/pipeline/embedder.h"
#include "viz/graph/shown_graph.h"

#include <QImage>

#include <array>
#include <optional>
#include <vector>

namespace stainscope {

/// Micrometres: right, up, and towards someone who looks at the first section.
using StackPoint = std::array<double, 3>;

/// How the stack is turned.
struct StackAspect {
    StackPoint towardsViewer{0.85, 0.25, 0.5};
    StackPoint up{0, 1, 0};
};

/// A case's sections, aligned and set one behind the other.
struct SectionStack {
    CaseSlides slides;
    CasePatches patches;
    /// What every picture covers.
    CaseRect area;
    /// By slide: clear where there is no tissue.
    std::vector<QImage> pictures;
    /// By node.
    std::vector<StackPoint> nodes;

    [[nodiscard]] StackPoint place(CasePoint point, std::size_t slide) const;
    /// The first patch on the line, which starts at `from` and ends at `to`.
    [[nodiscard]] std::optional<std::size_t> pick(StackPoint from, StackPoint to) const;
};

/// Reads the slides, so it belongs on a worker.
SectionStack stackSections(CaseSlides slides, CasePatches patches, const Progress& progress = {});

/// The strongest of `edges`, as many as leave the tissue in sight.
std::vector<WeightedEdge> stackEdges(const ShownGraph& graph, const ShownGraph::Edges& edges);

} // namespace stainscope
