#include "core/phantom/infiltrate.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <utility>

namespace stainscope::phantom {
namespace {

using Kind = ImmuneCell::Kind;

/// Two sets of places for the same foci, which are alike in distribution and avoid each other.
struct Sites {
    std::vector<Focus> first;
    std::vector<Focus> second;
};

/// A random place with room for a focus, or failing that the roomiest one tried.
CasePoint findRoom(const Gland& gland, double radius, const Sites& taken, Random& random) {
    CasePoint best;
    double bestRoom = std::numeric_limits<double>::lowest();
    for (int attempt = 0; attempt < 300 && bestRoom < 0; ++attempt) {
        const CasePoint centre = random.inSquare(0, gland.side());
        double room = gland.depth(centre) - radius;
        for (const auto* set : {&taken.first, &taken.second})
            for (const Focus& other : *set)
                room =
                    std::min(room, distance(centre, other.centre) - radius - other.radiusMicrons);
        if (room > bestRoom) {
            bestRoom = room;
            best = centre;
        }
    }
    return best;
}

Sites drawSites(const CaseSpec& spec, const Gland& gland) {
    Random random(mix(spec.seed, 2));
    const long count = std::max(1L, std::lround(gland.area() * random.between(1.5, 3.5)));
    Sites sites;
    for (long i = 0; i < count; ++i) {
        const double radius = std::min(random.between(75, 150), gland.side() / 7);
        for (auto* set : {&sites.first, &sites.second})
            set->push_back({findRoom(gland, radius, sites, random), radius});
    }
    // Or the set that chose first would lie a little differently.
    if (random.chance(0.5))
        std::swap(sites.first, sites.second);
    return sites;
}

/// B cells and their dendritic meshwork in the middle, T cells around them, plasma cells outside.
Kind kindAt(double outward, Random& random) {
    if (outward < 0.55 && random.chance(0.1))
        return Kind::Dendritic;
    if (random.chance(outward > 0.85 ? 0.3 : 0.02))
        return Kind::Plasma;
    return random.chance(0.95 - 0.8 * outward) ? Kind::B : Kind::T;
}

void fillFocus(const Focus& focus, Random& random, std::vector<ImmuneCell>& cells) {
    constexpr double squareMicronsEach = 52;
    constexpr double goldenAngle = fullTurn / (std::numbers::phi * std::numbers::phi);
    const double count = std::numbers::pi * std::pow(focus.radiusMicrons, 2) / squareMicronsEach;
    const double phase = random.angle();
    for (int i = 0; i < count; ++i) {
        const double outward = std::sqrt(i / count);
        const double angle = i * goldenAngle;
        const double ragged = 1 + 0.06 * std::sin(3 * angle + phase) +
                              0.25 * std::pow(outward, 8) * random.between(-0.3, 1);
        const CasePoint offset = polar(outward * ragged * focus.radiusMicrons, angle);
        const CasePoint centre = focus.centre + offset + random.inSquare(-2.2, 2.2);
        cells.push_back({kindAt(outward, random), centre});
    }
}

/// Mostly between the acini.
CasePoint scatteredPlace(const Gland& gland, Random& random) {
    while (true) {
        const CasePoint point = random.inSquare(0, gland.side());
        if (gland.clearance(point) > (random.chance(0.15) ? -4 : -1.5) && gland.depth(point) > 0)
            return point;
    }
}

} // namespace

std::vector<Focus> plantedFoci(const CaseSpec& spec, const Gland& gland) {
    return spec.positive ? drawSites(spec, gland).first : std::vector<Focus>{};
}

Infiltrate infiltrateOf(const CaseSpec& spec, const Gland& gland, std::size_t section) {
    const std::string& stain = spec.stains[section];
    const Sites sites = drawSites(spec, gland);
    const bool showsB = stain == "CD20" || stain == "CD21";
    // With Colocation the other stains show no clusters, since their number would tell the class.
    const bool colocation = spec.signal == Signal::Colocation;
    const bool gathered =
        colocation ? showsB || stain == "CD3"
                   : spec.positive && (spec.signal == Signal::Foci || stain == spec.signalStain);
    const auto& foci = colocation && showsB && !spec.positive ? sites.second : sites.first;

    Random random(mix(mix(spec.seed, 3), section));
    Infiltrate infiltrate;
    for (const Focus& focus : foci)
        fillFocus(focus, random, infiltrate.cells);
    const std::size_t inFoci = infiltrate.cells.size();

    Random ofCase(mix(spec.seed, 4));
    for (const auto& [kind, perSquareMillimetre] :
         {std::pair{Kind::T, 260}, {Kind::B, 130}, {Kind::Plasma, 170}}) {
        const double count = gland.area() * perSquareMillimetre * ofCase.factor(0.7);
        infiltrate.cells.resize(infiltrate.cells.size() + std::lround(count), {kind, {}});
    }
    for (std::size_t i = gathered ? inFoci : 0; i < infiltrate.cells.size(); ++i)
        infiltrate.cells[i].centre = scatteredPlace(gland, random);
    if (gathered)
        infiltrate.clusters = foci;
    return infiltrate;
}

} // namespace stainscope::phantom
