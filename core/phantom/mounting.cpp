#include "core/phantom/mounting.h"

#include <cmath>
#include <limits>

namespace stainscope::phantom {
namespace {

using Motion = Affine<CaseSpace, CaseSpace>;

Motion turnAbout(CasePoint pivot, double angle) {
    const auto [c, s] = polar(1, angle);
    return {c, -s, pivot.x - c * pivot.x + s * pivot.y, s, c, pivot.y - s * pivot.x - c * pivot.y};
}

} // namespace

Mounting::Mounting(const CaseSpec& spec, const Gland& gland, std::size_t section) {
    Random random(mix(mix(spec.seed, 5), section));
    const double side = gland.side();
    const CasePoint middle{side / 2, side / 2};
    Motion whole;
    Motion loose;
    if (section > 0) {
        if (random.chance(0.2))
            whole = {-1, 0, side, 0, 1, 0};
        const CasePoint shift = random.inSquare(-0.025 * side, 0.025 * side);
        whole = whole.then(turnAbout(middle, random.angle()))
                    .then(Motion{1, 0, shift.x, 0, 1, shift.y});
        for (Wave& wave : waves_) {
            const double length = side * random.between(0.6, 1.3);
            wave = {polar(fullTurn / length, random.angle()), polar(0.004 * length, random.angle()),
                    random.angle()};
        }
        const double spin = random.sign() * random.between(0.35, 0.9);
        const double drift = random.sign() * random.between(0.15, 0.35);
        loose = turnAbout(gland.fragments().back().centre(), spin).then(turnAbout(middle, drift));
    }
    for (const Outline& outline : gland.fragments()) {
        const auto toSlide = (fragments_.empty() ? whole : loose.then(whole))
                                 .then(Affine<CaseSpace, SlideSpace>::scaling(1 / spec.mpp));
        fragments_.push_back({outline, toSlide, toSlide.inverse()});
    }
}

Mounting::Place Mounting::toCase(SlidePoint point) const {
    Place best{{}, std::numeric_limits<double>::lowest()};
    for (const Fragment& fragment : fragments_) {
        const CasePoint unwarped = fragment.toCase(point);
        const CasePoint inCase = unwarped + warpAt(unwarped);
        if (const double depth = fragment.outline.depth(inCase); depth > best.depth)
            best = {inCase, depth};
    }
    return best;
}

SlidePoint Mounting::toSlide(CasePoint point, std::size_t fragment) const {
    // The warp's slope is a few percent, so each round gains more than a digit.
    CasePoint unwarped = point;
    for (int round = 0; round < 2; ++round)
        unwarped = point - warpAt(unwarped);
    return rigid(fragment)(unwarped);
}

CasePoint Mounting::warpAt(CasePoint point) const {
    CasePoint sum;
    for (const auto& [frequency, amplitude, phase] : waves_)
        sum = sum + amplitude * std::sin(frequency.x * point.x + frequency.y * point.y + phase);
    return sum;
}

} // namespace stainscope::phantom
