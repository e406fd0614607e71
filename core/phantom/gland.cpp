#include "core/phantom/gland.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stainscope::phantom {
namespace {

using Kind = Structure::Kind;

constexpr double lobuleSpacing = 430;
constexpr double bucketSide = 32;
constexpr double largestClearance = 32;

/// Half the difference between the distances to the two nearest centres of lobules.
double distanceToSeptum(std::uint64_t seed, CasePoint point) {
    double nearest = std::numeric_limits<double>::max();
    double second = nearest;
    const CasePoint inGrid = point * (1 / lobuleSpacing);
    for (int i = 0; i < 9; ++i) {
        const int column = static_cast<int>(std::floor(inGrid.x)) + i % 3 - 1;
        const int row = static_cast<int>(std::floor(inGrid.y)) + i / 3 - 1;
        const CasePoint centre = randomAt(seed, column, row).inSquare(0.05, 0.95);
        const double dx = column + centre.x - inGrid.x;
        const double dy = row + centre.y - inGrid.y;
        const double squared = dx * dx + dy * dy;
        second = std::min(second, std::max(nearest, squared));
        nearest = std::min(nearest, squared);
    }
    return (std::sqrt(second) - std::sqrt(nearest)) * lobuleSpacing / 2;
}

} // namespace

Gland::Gland(const CaseSpec& spec)
    : side_(spec.sideMicrons), seed_(mix(spec.seed, 1)),
      bucketsAcross_(static_cast<int>(side_ / bucketSide) + 1),
      buckets_(static_cast<std::size_t>(bucketsAcross_) * bucketsAcross_) {
    Random random(seed_);
    // Within these reaches the tissue stays on the slide however a section is turned.
    const CasePoint middle{side_ / 2, side_ / 2};
    if (spec.looseFragment) {
        const double angle = random.angle();
        fragments_.emplace_back(middle - polar(0.18 * side_, angle), 0.28 * side_, random);
        fragments_.emplace_back(middle + polar(0.29 * side_, angle), 0.17 * side_, random);
    } else {
        fragments_.emplace_back(middle, 0.46 * side_, random);
    }

    constexpr int samples = 4000;
    for (int i = 0; i < samples; ++i)
        if (depth(random.inSquare(0, side_)) > 0)
            area_ += side_ * side_ * 1e-6 / samples;

    addDuctsAndVessels(random);
    packAciniAndFat(random);
}

std::size_t Gland::fragmentAt(CasePoint point) const {
    return fragments_.size() > 1 && fragments_[1].depth(point) > fragments_[0].depth(point) ? 1 : 0;
}

double Gland::depth(CasePoint point) const {
    return fragments_[fragmentAt(point)].depth(point);
}

double Gland::lobuleDepth(CasePoint point) const {
    const CasePoint bent =
        point + CasePoint{noise(seed_ + 1, point, 210), noise(seed_ + 2, point, 210)} * 50;
    const double halfSeptum = 19 + 15 * noise(seed_ + 3, point, 330);
    return std::min(distanceToSeptum(seed_, bent), depth(point) - 4) - halfSeptum;
}

double Gland::clearance(CasePoint point) const {
    double nearest = largestClearance;
    for (const auto index :
         buckets_[bucketIndex(point.y) * bucketsAcross_ + bucketIndex(point.x)]) {
        const auto [dx, dy] = point - structures_[index].centre;
        nearest = std::min(nearest, std::sqrt(dx * dx + dy * dy) - structures_[index].radius);
    }
    return nearest;
}

void Gland::addDuctsAndVessels(Random& random) {
    const double attempts = side_ * side_ * 1e-6 * random.between(70, 120);
    for (int i = 0; i < attempts; ++i) {
        const CasePoint centre = random.inSquare(0, side_);
        Structure structure{Kind::Duct, centre, random.between(17, 32), random.between(1, 1.25),
                            random.angle()};
        const double inLobule = lobuleDepth(centre);
        if (inLobule < 0 && random.chance(0.2)) {
            structure.radius *= 1.9;
        } else if (inLobule < 5) {
            structure.kind = Kind::Vessel;
            structure.radius *= 0.65;
        } else if (inLobule < 30 || random.chance(0.45)) {
            continue;
        }
        if (depth(centre) > 1.5 * structure.radius && clearance(centre) >= largestClearance)
            add(structure);
    }
}

void Gland::packAciniAndFat(Random& random) {
    const double fatLevel = random.between(0.55, 0.85);
    const double mucousLevel = random.between(-0.35, 0.35);
    // Large ones first; the later rounds fill the gaps.
    for (const double smallest : {21.0, 17.0, 13.0, 9.0}) {
        for (int i = 0; i < side_ * side_ / 200; ++i) {
            const CasePoint centre = random.inSquare(0, side_);
            const double room = clearance(centre) + 1;
            if (room < smallest || depth(centre) < smallest)
                continue;
            Structure structure{Kind::FatCell, centre, std::min(room, random.between(21, 29)),
                                random.between(1, 1.14), random.angle()};
            if (noise(seed_ + 4, centre, 190) < fatLevel && !random.chance(0.012)) {
                structure.radius = std::min(structure.radius, lobuleDepth(centre) + 4);
                structure.kind =
                    noise(seed_ + 5, centre, 240) + random.between(-0.3, 0.3) > mucousLevel
                        ? Kind::MucousAcinus
                        : Kind::SerousAcinus;
            }
            if (structure.radius >= smallest)
                add(structure);
        }
    }
}

void Gland::add(const Structure& structure) {
    const auto [x, y] = structure.centre;
    const double reach = structure.radius + largestClearance;
    for (int row = bucketIndex(y - reach); row <= bucketIndex(y + reach); ++row)
        for (int column = bucketIndex(x - reach); column <= bucketIndex(x + reach); ++column)
            buckets_[row * bucketsAcross_ + column].push_back(structures_.size());
    structures_.push_back(structure);
}

int Gland::bucketIndex(double coordinate) const {
    return std::clamp(static_cast<int>(coordinate / bucketSide), 0, bucketsAcross_ - 1);
}

} // namespace stainscope::phantom
