#include "core/align/alignment.h"

#include "core/align/mapping.h"

#include <algorithm>
#include <numbers>

namespace stainscope {

using namespace align;

namespace {

const Warp& nearestWarp(const std::vector<Piece>& pieces, Raster<float> Piece::* distance,
                        CasePoint point) {
    if (pieces.size() == 1)
        return pieces.front().warp;
    return std::ranges::min_element(pieces, {},
                                    [&](const Piece& piece) { return (piece.*distance).at(point); })
        ->warp;
}

/// The turn that the displacement adds around `point`. It is taken over a wide span, so that a
/// pane follows a bent core without rocking at every ripple.
double localTurn(const Warp& warp, CasePoint point) {
    if (warp.displacement.values.empty())
        return 0;
    const CaseRect area = warp.displacement.frame.area();
    const double reach = std::max(area.width, area.height) / 6;
    const auto across = [&](CasePoint offset) {
        return offset * 2 + warp.displacementAt(point + offset) -
               warp.displacementAt(point - offset);
    };
    const CasePoint right = across({reach, 0});
    const CasePoint down = across({0, reach});
    const double turn = std::atan2(right.y - down.x, right.x + down.y);
    return isMirrored(warp.pose) ? -turn : turn;
}

/// All but 1 on the piece's own tissue, once the weights are normalised.
double influence(const Piece& piece, CasePoint point) {
    if (piece.distanceOnReference.values.empty())
        return 1;
    const double away = piece.distanceOnReference.at(point) + 0.01;
    return 1 / (away * away * away);
}

} // namespace

Alignment::Alignment(double mpp) : Alignment(Affine<SlideSpace, CaseSpace>::scaling(mpp)) {}

Alignment::Alignment(const Affine<SlideSpace, CaseSpace>& toCase) {
    const double mpp = toCase.scale();
    const Pose pose = toCase.inverse().then(Affine<SlideSpace, CaseSpace>::scaling(mpp));
    mapping_ = std::make_shared<Mapping>(Mapping{mpp, mpp, {Piece{Warp{pose}}}});
}

Alignment::Alignment(std::shared_ptr<const Mapping> mapping) : mapping_(std::move(mapping)) {}

CasePoint Alignment::toCase(SlidePoint point) const {
    const CasePoint onMoving = inMicrons(point, mapping_->mpp);
    return nearestWarp(mapping_->pieces, &Piece::distanceOnMoving, onMoving).toReference(onMoving);
}

SlidePoint Alignment::toSlide(CasePoint point) const {
    const CasePoint onMoving =
        nearestWarp(mapping_->pieces, &Piece::distanceOnReference, point).toMoving(point);
    return {onMoving.x / mapping_->mpp, onMoving.y / mapping_->mpp};
}

Affine<SlideSpace, CaseSpace> Alignment::rigidNear(CasePoint centre) const {
    const Pose& first = mapping_->pieces.front().warp.pose;
    const double firstAngle = angleOf(first);
    double total = 0;
    double turn = 0;
    CasePoint onMoving;
    for (const Piece& piece : mapping_->pieces) {
        const double weight = influence(piece, centre);
        const double fromFirst =
            std::remainder(angleOf(piece.warp.pose) - firstAngle, 2 * std::numbers::pi);
        total += weight;
        turn += weight * (fromFirst + localTurn(piece.warp, centre));
        onMoving = onMoving + piece.warp.toMoving(centre) * weight;
    }
    const Pose rigid = similarity(firstAngle + turn / total, mapping_->mpp / mapping_->trueMpp,
                                  isMirrored(first), centre, onMoving * (1 / total));
    return Affine<SlideSpace, CaseSpace>::scaling(mapping_->mpp).then(rigid.inverse());
}

double Alignment::errorMicrons() const {
    return mapping_->errorMicrons;
}

const std::string& Alignment::doubt() const {
    return mapping_->doubt;
}

} // namespace stainscope
