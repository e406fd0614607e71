#include "core/pipeline/nuclei/regions.h"

#include "core/tissue/outline_set.h"

#include <algorithm>

namespace stainscope {

std::vector<SlideOutline> outlinesOf(const Roi& roi) {
    std::vector<SlideOutline> outlines;
    if (!roi.hasArea())
        return outlines;
    for (Roi::Part& part : roi.outlines()) {
        const bool turn = isClockwise(part.vertices);
        SlideOutline& outline = outlines.emplace_back(part.vertices);
        for (Roi::Vertices& hole : part.holes) {
            if (isClockwise(hole) == turn)
                std::ranges::reverse(hole);
            outline.push_back(part.vertices.front());
            outline.append_range(hole);
            outline.push_back(hole.front());
        }
    }
    return outlines;
}

} // namespace stainscope
