#include "core/pipeline/measure/each_nucleus.h"

#include "core/cohort/annotations/roi.h"
#include "core/io/files.h"
#include "core/io/record.h"
#include "core/pipeline/measure/measurable.h"
#include "core/pipeline/nuclei/slide_nuclei.h"
#include "core/tissue/nucleus_detector.h"

#include <algorithm>
#include <vector>

namespace stainscope {
namespace {

/// Enough of the detector's tiles to keep many cores busy.
constexpr double pieceMicrons = 4096;

std::vector<SlideRect> piecesOf(const CaseSlide& slide, const SlideRect& area) {
    const double side = pieceMicrons / *slide.mpp;
    std::vector<SlideRect> pieces;
    for (int row = 0; row * side < area.height; ++row) {
        for (int column = 0; column * side < area.width; ++column) {
            const SlideRect piece{area.x + column * side, area.y + row * side,
                                  std::min(side, area.width - column * side),
                                  std::min(side, area.height - row * side)};
            if (slide.tissue->tissueShare(piece) > 0)
                pieces.push_back(piece);
        }
    }
    return pieces;
}

} // namespace

void forEachNucleus(const Project& project, const CaseSlide& slide, const SlideRect& area,
                    const Progress& progress, const std::function<void(const Nucleus&)>& visit) {
    const std::vector<SlideRect> pieces = piecesOf(slide, area);
    for (std::size_t index = 0; index < pieces.size(); ++index) {
        const SlideRect& piece = pieces[index];
        // A centre on the line between two pieces comes with both, and is kept from one.
        const Roi wider = Roi::inBox(Roi::Kind::Rectangle, {piece.x - 0.25, piece.y - 0.25,
                                                            piece.width + 0.5, piece.height + 0.5});
        for (const Nucleus& nucleus :
             measuredNuclei(project, slide, {&wider.parts.front().vertices, 1},
                            progress.step(index, pieces.size())))
            if (piece.contains(nucleus.centre) && liesOnTissue(*slide.tissue, nucleus.centre))
                visit(nucleus);
    }
}

std::string tissueNucleiKey(const Project& project, const CaseSlide& slide) {
    return digest(record::pack(nucleiKey(project, slide), measuredTissueKey(slide)));
}

} // namespace stainscope
