#include "core/align/mapping.h"

namespace stainscope::align {

CasePoint Warp::displacementAt(CasePoint onReference) const {
    if (displacement.values.empty())
        return {};
    const cv::Vec2d shift = displacement.at(onReference);
    return {shift[0], shift[1]};
}

CasePoint Warp::toMoving(CasePoint onReference) const {
    return pose(onReference + displacementAt(onReference));
}

CasePoint Warp::toReference(CasePoint onMoving) const {
    constexpr double closeEnoughMicrons = 1e-4;
    constexpr int mostRounds = 60;
    const CasePoint displaced = pose.inverse()(onMoving);
    CasePoint point = displaced;
    for (int round = 0; round < mostRounds; ++round) {
        const CasePoint change = displaced - displacementAt(point) - point;
        point = point + change;
        if (std::abs(change.x) + std::abs(change.y) < closeEnoughMicrons)
            break;
    }
    return point;
}

} // namespace stainscope::align
