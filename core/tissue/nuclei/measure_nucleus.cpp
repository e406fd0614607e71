#include "core/tissue/nuclei/measure_nucleus.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

// The outline is where the dye falls most steeply along each of some rays from the centre.
namespace stainscope::tissue {
namespace {

constexpr int rayCount = 16;
constexpr int stepCount = 20;
constexpr float stepMicrons = 0.5;
/// An edge lies between a step and the one before.
constexpr int firstEdge = 2;
constexpr int lastEdge = stepCount - 2;

using ByRay = std::array<float, rayCount>;

const auto directions = [] {
    std::array<cv::Point2f, rayCount> units;
    for (int ray = 0; ray < rayCount; ++ray) {
        const float angle = 2 * std::numbers::pi_v<float> * ray / rayCount;
        units[ray] = {std::cos(angle), std::sin(angle)};
    }
    return units;
}();

/// One dye about one centre.
class Rays {
public:
    Rays(const cv::Mat1f& dye, cv::Point2d centre, double mpp)
        : dye_(dye), origin_(cvFloor(centre.x) - reach, cvFloor(centre.y) - reach),
          centre_(centre - cv::Point2d(origin_)), pixelsPerMicron_(static_cast<float>(1 / mpp)) {}

    [[nodiscard]] float at(int ray, float microns) const {
        const cv::Point2f place = centre_ + directions[ray] * (microns * pixelsPerMicron_);
        const cv::Point whole(static_cast<int>(place.x), static_cast<int>(place.y));
        const cv::Point2f share = place - cv::Point2f(whole);
        const cv::Point corner = origin_ + whole;
        const auto along = [&](const float* row) {
            return row[corner.x] + share.x * (row[corner.x + 1] - row[corner.x]);
        };
        const float upper = along(dye_[corner.y]);
        return upper + share.y * (along(dye_[corner.y + 1]) - upper);
    }

    /// The mean on the outline of `radii` shrunk to `share` of its size.
    [[nodiscard]] float ring(const ByRay& radii, float share) const {
        float sum = 0;
        for (int ray = 0; ray < rayCount; ++ray)
            sum += at(ray, share * radii[ray]);
        return sum / rayCount;
    }

    /// Leaves out the blurred edge.
    [[nodiscard]] float within(const ByRay& radii) const {
        return (ring(radii, 0.3F) + 2 * ring(radii, 0.65F)) / 3;
    }

    /// What three fifths of the rays reach just outside.
    [[nodiscard]] float around(const ByRay& radii) const {
        ByRay peaks;
        for (int ray = 0; ray < rayCount; ++ray)
            peaks[ray] = std::max(at(ray, radii[ray] + 0.6F), at(ray, radii[ray] + 1.4F));
        const auto level = peaks.begin() + rayCount * 2 / 5;
        std::ranges::nth_element(peaks, level);
        return *level;
    }

private:
    /// More pixels than any ray is long.
    static constexpr int reach = 32;

    const cv::Mat1f& dye_;
    /// Places count from here, so that they round alike wherever the tile starts.
    cv::Point origin_;
    cv::Point2f centre_;
    float pixelsPerMicron_;
};

struct Contour {
    /// In µm.
    ByRay radii{};
    /// The mean fall across the typical radius.
    float contrast = 0;
};

/// How much an edge counts by its distance from the nucleus's typical radius: without that, a
/// neighbour's far side would often win.
float plausibility(int edge, int typical) {
    const float ratio = static_cast<float>(edge - typical) / static_cast<float>(typical + 1);
    return 1 / (1 + 2 * ratio * ratio);
}

Contour traceContour(const Rays& rays) {
    std::array<std::array<float, stepCount>, rayCount> falls{};
    std::array<float, stepCount> meanFall{};
    for (int ray = 0; ray < rayCount; ++ray) {
        std::array<float, stepCount> dye{};
        for (int step = 0; step < stepCount; ++step)
            dye[step] = rays.at(ray, static_cast<float>(step) * stepMicrons);
        for (int edge = firstEdge; edge <= lastEdge; ++edge) {
            falls[ray][edge] = (dye[edge - 2] + dye[edge - 1] - dye[edge] - dye[edge + 1]) / 2;
            meanFall[edge] += falls[ray][edge] / rayCount;
        }
    }
    const auto steepest = std::max_element(meanFall.begin() + firstEdge, meanFall.end() - 1);
    const auto typical = static_cast<int>(steepest - meanFall.begin());

    ByRay rough;
    for (int ray = 0; ray < rayCount; ++ray) {
        int best = typical;
        float most = falls[ray][best];
        for (int edge = firstEdge; edge <= lastEdge; ++edge)
            if (const float fall = falls[ray][edge] * plausibility(edge, typical); fall > most) {
                most = fall;
                best = edge;
            }
        rough[ray] = (static_cast<float>(best) - 0.5F) * stepMicrons;
    }
    Contour contour{.contrast = *steepest};
    for (int ray = 0; ray < rayCount; ++ray) {
        const auto [low, high] =
            std::minmax(rough[(ray + rayCount - 1) % rayCount], rough[(ray + 1) % rayCount]);
        contour.radii[ray] = std::clamp(rough[ray], low, high);
    }
    return contour;
}

/// From the second moments of the sectors that the rays stand for.
void measureShape(const ByRay& radii, Nucleus& nucleus) {
    float total = 0;
    cv::Point2f doubledAngle;
    for (int ray = 0; ray < rayCount; ++ray) {
        const float square = radii[ray] * radii[ray];
        nucleus.area += std::numbers::pi_v<float> * square / rayCount;
        total += square * square;
        doubledAngle += directions[2 * ray % rayCount] * (square * square);
    }
    const auto stretch = static_cast<float>(cv::norm(doubledAngle));
    nucleus.roundness = std::sqrt((total - stretch) / (total + stretch));
}

} // namespace

Nucleus measureNucleus(const DyePlanes& planes, cv::Point2d place) {
    const Rays haematoxylin(planes.haematoxylin, place, planes.mpp);
    Contour contour = traceContour(haematoxylin);
    Nucleus nucleus;
    if (!planes.dab.empty()) {
        const Rays dab(planes.dab, place, planes.mpp);
        // DAB outlines the nucleus if it fills it. A ring of DAB outlines the cell.
        if (const Contour ofDab = traceContour(dab);
            ofDab.contrast > contour.contrast &&
            dab.ring(ofDab.radii, 0.3F) > 0.7F * dab.ring(ofDab.radii, 0.8F))
            contour = ofDab;
        nucleus.dab = dab.within(contour.radii);
        nucleus.dabAround = dab.around(contour.radii);
    }
    nucleus.haematoxylin = haematoxylin.within(contour.radii);
    measureShape(contour.radii, nucleus);
    return nucleus;
}

} // namespace stainscope::tissue
