#include "core/nn/encoders/builtin.h"

#include "core/nn/encoders/each_patch.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace stainscope::nn {
namespace {

constexpr int featureCount = 64;

struct Plane {
    explicit Plane(int pixels) : side(pixels), values(static_cast<std::size_t>(side) * side) {}

    float operator[](int y, int x) const { return values[y * side + x]; }
    float& operator[](int y, int x) { return values[y * side + x]; }

    int side;
    std::vector<float> values;
};

/// At 112, 56, 28, 14 and 7 pixels.
using Pyramid = std::vector<Plane>;

float mean(const Plane& plane) {
    return std::reduce(plane.values.begin(), plane.values.end()) / plane.values.size();
}

float covariance(const Plane& a, const Plane& b) {
    return std::transform_reduce(a.values.begin(), a.values.end(), b.values.begin(), 0.F) /
               a.values.size() -
           mean(a) * mean(b);
}

float deviation(const Plane& plane) {
    return std::sqrt(std::max(0.F, covariance(plane, plane)));
}

Pyramid pyramidOf(Plane finest) {
    Pyramid pyramid;
    pyramid.push_back(std::move(finest));
    while (pyramid.back().side % 2 == 0) {
        const Plane& fine = pyramid.back();
        Plane coarse(fine.side / 2);
        for (int y = 0; y < fine.side; y += 2)
            for (int x = 0; x < fine.side; x += 2)
                coarse[y / 2, x / 2] =
                    (fine[y, x] + fine[y, x + 1] + fine[y + 1, x] + fine[y + 1, x + 1]) / 4;
        pyramid.push_back(std::move(coarse));
    }
    return pyramid;
}

/// Writes features on one scale, about −1 to 3, so that distances between patches are meaningful.
class Features {
public:
    explicit Features(float* first) : next_(first) {}

    /// `typical` gives 1. The root evens out the noise of small and large amounts.
    void amount(float value, float typical) {
        *next_++ = 2 * std::sqrt(std::max(0.F, value) / typical) - 1;
    }
    void correlation(float value) { *next_++ = 1.5F * value; }

private:
    float* next_;
};

struct Unmixed {
    /// Haematoxylin, eosin, DAB.
    std::array<Plane, 3> stains{Plane(112), Plane(112), Plane(112)};
    Plane darkness{112};
    /// Contrast within 2 × 2 pixels, which the planes have lost.
    float finestDetail = 0;
};

Unmixed unmix(const std::uint8_t* rgb) {
    // By the sum of four pixels.
    static const auto densityOf = [] {
        std::array<float, 1021> table{};
        for (int sum = 0; sum < std::ssize(table); ++sum)
            table[sum] = -std::log10(std::clamp((static_cast<float>(sum) + 8) / 996, 0.F, 1.F));
        return table;
    }();
    // The inverse of the absorbances (0.65, 0.70, 0.29), (0.10, 0.92, 0.38) and (0.27, 0.57, 0.78).
    constexpr std::array<std::array<float, 3>, 3> toStains{
        {{1.743F, 0.086F, -0.666F}, {-1.325F, 1.492F, -0.632F}, {-0.003F, -0.759F, 1.837F}}};
    constexpr int stride = 3 * encoderPixels;

    Unmixed result;
    int detail = 0;
    for (int y = 0; y < result.darkness.side; ++y) {
        for (int x = 0; x < result.darkness.side; ++x) {
            const std::uint8_t* pixel = rgb + 2 * y * stride + 6 * x;
            const auto density = [&](int c) {
                return densityOf[pixel[c] + pixel[c + 3] + pixel[stride + c] +
                                 pixel[stride + c + 3]];
            };
            const float red = density(0);
            const float green = density(1);
            const float blue = density(2);
            for (std::size_t stain = 0; stain < toStains.size(); ++stain) {
                const auto [r, g, b] = toStains[stain];
                result.stains[stain][y, x] = std::max(0.F, r * red + g * green + b * blue);
            }
            result.darkness[y, x] = red + green + blue;
            detail +=
                std::abs(pixel[1] - pixel[stride + 4]) + std::abs(pixel[4] - pixel[stride + 1]);
        }
    }
    result.finestDetail = static_cast<float>(detail) / result.darkness.values.size();
    return result;
}

void describeAmount(const Plane& plane, Features& features) {
    constexpr int bins = 768;
    constexpr float binsPerDensity = 256;
    std::array<int, bins> below{};
    for (const float value : plane.values)
        ++below[std::min(bins - 1, static_cast<int>(value * binsPerDensity))];
    std::partial_sum(below.begin(), below.end(), below.begin());
    features.amount(mean(plane), 0.2F);
    for (const float share : {0.1F, 0.25F, 0.5F, 0.75F, 0.9F, 0.98F}) {
        const auto bin = std::ranges::lower_bound(below, static_cast<int>(share * below.back()));
        features.amount(static_cast<float>(bin - below.begin()) / binsPerDensity,
                        0.1F + 0.4F * share);
    }
}

/// The contrast that each scale adds, then how unevenly the stain lies across the patch.
void describeTexture(const Pyramid& pyramid, Features& features) {
    for (std::size_t level = 0; level + 1 < pyramid.size(); ++level) {
        const Plane& fine = pyramid[level];
        float contrast = 0;
        for (int y = 0; y < fine.side; ++y)
            for (int x = 0; x < fine.side; ++x)
                contrast += std::abs(fine[y, x] - pyramid[level + 1][y / 2, x / 2]);
        features.amount(contrast / fine.values.size(), 0.05F);
    }
    const auto [least, most] = std::ranges::minmax(pyramid.back().values);
    features.amount(deviation(pyramid.back()), 0.08F);
    features.amount(least, 0.1F);
    features.amount(most, 0.4F);
}

/// Peaks that stand out from their surroundings, such as nuclei: how many, how dark, how clumped.
void describeSpots(const Plane& plane, Features& features) {
    std::array<float, 16> quadrats{};
    float count = 0;
    float height = 0;
    for (int y = 2; y < plane.side - 2; ++y) {
        for (int x = 2; x < plane.side - 2; ++x) {
            const float value = plane[y, x];
            const float surround =
                (plane[y - 2, x] + plane[y + 2, x] + plane[y, x - 2] + plane[y, x + 2]) / 4;
            if (value < 1.2F * surround + 0.06F ||
                value <
                    std::max({plane[y - 1, x], plane[y + 1, x], plane[y, x - 1], plane[y, x + 1]}))
                continue;
            ++quadrats[4 * y / plane.side * 4 + 4 * x / plane.side];
            ++count;
            height += value;
        }
    }
    const float expected = count / quadrats.size();
    float variance = 0;
    for (const float found : quadrats)
        variance += (found - expected) * (found - expected) / quadrats.size();
    features.amount(count, static_cast<float>(plane.values.size()) / 30);
    features.amount(height / (count + 2), 0.5F);
    features.amount(variance / (expected + 1), 1);
}

/// From 0 to 1: how much the edges in each of 4 × 4 squares run one way, as fibres do.
float coherence(const Plane& plane) {
    const int side = plane.side / 4;
    float aligned = 0;
    float total = 0.01F;
    for (int square = 0; square < 16; ++square) {
        float xx = 0;
        float xy = 0;
        float yy = 0;
        for (int y = square / 4 * side + 1; y < (square / 4 + 1) * side - 1; ++y) {
            for (int x = square % 4 * side + 1; x < (square % 4 + 1) * side - 1; ++x) {
                const float dx = plane[y, x + 1] - plane[y, x - 1];
                const float dy = plane[y + 1, x] - plane[y - 1, x];
                xx += dx * dx;
                xy += dx * dy;
                yy += dy * dy;
            }
        }
        aligned += std::hypot(xx - yy, 2 * xy);
        total += xx + yy;
    }
    return aligned / total;
}

void describe(const std::uint8_t* rgb, Features features) {
    Unmixed unmixed = unmix(rgb);
    std::vector<Pyramid> stains;
    for (Plane& plane : unmixed.stains) {
        describeAmount(plane, features);
        describeTexture(stains.emplace_back(pyramidOf(std::move(plane))), features);
    }
    for (const Pyramid* pyramid : {&stains.front(), &stains.back()})
        for (const int level : {1, 2})
            describeSpots((*pyramid)[level], features);
    for (std::size_t i = 0; i < stains.size(); ++i) {
        const Plane& a = stains[i][1];
        const Plane& b = stains[(i + 1) % stains.size()][1];
        features.correlation(covariance(a, b) / (deviation(a) * deviation(b) + 1e-3F));
    }

    const Pyramid darkness = pyramidOf(std::move(unmixed.darkness));
    const auto& values = darkness[0].values;
    for (const float limit : {0.15F, 0.7F, 1.8F}) {
        const auto paler =
            std::ranges::count_if(values, [&](float value) { return value < limit; });
        features.amount(static_cast<float>(paler) / values.size(), 0.4F);
    }
    features.amount(unmixed.finestDetail, 20);
    for (const int level : {0, 1, 2})
        features.amount(coherence(darkness[level]), 0.25F);
}

class BuiltinEncoder : public Encoder {
public:
    [[nodiscard]] int width() const override { return featureCount; }
    [[nodiscard]] int batchSize() const override { return 64 * workerCount(); }

    std::vector<float> encode(int patches, const PatchReader& read) override {
        std::vector<float> features(static_cast<std::size_t>(patches) * featureCount);
        forEachPatch(patches, read, [&](int, int patch, std::span<const std::uint8_t> pixels) {
            describe(pixels.data(), Features(&features[patch * featureCount]));
        });
        return features;
    }
};

} // namespace

std::unique_ptr<Encoder> makeBuiltinEncoder() {
    return std::make_unique<BuiltinEncoder>();
}

} // namespace stainscope::nn
