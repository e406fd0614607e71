#include "core/stats/kappa.h"

#include <algorithm>
#include <cmath>

namespace stainscope {

Kappa cohensKappa(const std::vector<std::vector<std::size_t>>& counts) {
    Kappa kappa;
    std::size_t agreedByChance = 0;
    for (std::size_t category = 0; category < counts.size(); ++category) {
        std::size_t byFirst = 0;
        std::size_t bySecond = 0;
        for (std::size_t other = 0; other < counts.size(); ++other) {
            byFirst += counts[category][other];
            bySecond += counts[other][category];
        }
        kappa.count += byFirst;
        kappa.agreed += counts[category][category];
        agreedByChance += byFirst * bySecond;
    }
    if (agreedByChance == kappa.count * kappa.count)
        return kappa;

    const auto n = static_cast<double>(kappa.count);
    const double share = static_cast<double>(kappa.agreed) / n;
    const double chance = static_cast<double>(agreedByChance) / (n * n);
    const auto beyondChance = [chance](double agreement) {
        return std::clamp((agreement - chance) / (1 - chance), -1.0, 1.0);
    };
    constexpr double z = 1.959963984540054;
    const double centre = (share + z * z / (2 * n)) / (1 + z * z / n);
    const double reach =
        z * std::sqrt(share * (1 - share) / n + z * z / (4 * n * n)) / (1 + z * z / n);
    kappa.value = beyondChance(share);
    kappa.low = beyondChance(centre - reach);
    kappa.high = beyondChance(centre + reach);
    return kappa;
}

} // namespace stainscope
