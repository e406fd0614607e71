#include "core/phantom/outline.h"

#include <algorithm>
#include <cmath>

namespace stainscope::phantom {

Outline::Outline(CasePoint centre, double reach, Random& random)
    : centre_(centre), seed_(random.bits()) {
    radii_.fill(1);
    for (int lobes = 2; lobes <= 9; ++lobes) {
        const double height = random.between(0.5, 1) * 0.36 / std::pow(lobes, 1.4);
        const double phase = random.angle();
        for (std::size_t i = 0; i < radii_.size(); ++i)
            radii_[i] += height * std::cos(phase + lobes * fullTurn * static_cast<double>(i) /
                                                       static_cast<double>(radii_.size() - 1));
    }
    const double scale = reach / std::ranges::max(radii_);
    for (double& radius : radii_)
        radius *= scale;
}

double Outline::depth(CasePoint point) const {
    const CasePoint offset = point - centre_;
    const double step =
        (std::atan2(offset.y, offset.x) / fullTurn + 0.5) * static_cast<double>(radii_.size() - 1);
    const auto below = std::min(static_cast<std::size_t>(step), radii_.size() - 2);
    const double radius =
        std::lerp(radii_[below], radii_[below + 1], step - static_cast<double>(below));
    return radius - std::sqrt(offset.x * offset.x + offset.y * offset.y) +
           9 * noise(seed_, point, 70) + 3 * noise(seed_ + 1, point, 18);
}

} // namespace stainscope::phantom
