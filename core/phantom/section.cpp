#include "core/phantom/section.h"

#include "core/phantom/tiled_tiff.h"

#include <opencv2/core.hpp>
#include <opencv2/core/hal/intrin.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>

namespace stainscope::phantom {
namespace {

constexpr int inkSteps = 256;
constexpr float stepsPerDensity = 150;
/// Each stamp reads the noise at an offset of its own, below this.
constexpr int noiseSlack = 64;

/// Of unit variance, with specks of about `sigma` pixels.
cv::Mat1f speckle(double sigma, std::uint64_t seed) {
    cv::Mat1f image(tileSide + noiseSlack, tileSide + noiseSlack);
    cv::RNG(seed).fill(image, cv::RNG::UNIFORM, -1, 1);
    cv::GaussianBlur(image, image, {}, std::clamp(sigma, 0.3, 12.0));
    return image * (image.rows / cv::norm(image));
}

/// Beer and Lambert's law, with the strength and hue of this slide's batch of stain.
cv::Mat3b mixColours(bool eosin, Random& ofCase, Random& ofSection) {
    const auto batch = [&](cv::Vec3d absorbance) {
        const double strength = ofCase.factor(0.2) * ofSection.factor(0.1) / stepsPerDensity;
        for (double& channel : absorbance.val)
            channel *= strength * ofCase.factor(0.07);
        std::vector<cv::Vec3d> transmitted(inkSteps);
        for (int step = 0; step < inkSteps; ++step)
            for (int channel = 0; channel < 3; ++channel)
                transmitted[step][channel] = std::pow(10, -step * absorbance[channel]);
        return transmitted;
    };
    const auto first = batch(eosin ? cv::Vec3d{0.62, 0.72, 0.30} : cv::Vec3d{0.71, 0.63, 0.31});
    const auto second = batch(eosin ? cv::Vec3d{0.13, 0.90, 0.42} : cv::Vec3d{0.30, 0.57, 0.80});
    cv::Mat3b colours(inkSteps, inkSteps);
    for (int h = 0; h < inkSteps; ++h)
        for (int s = 0; s < inkSteps; ++s)
            colours(h, s) = cv::Vec3d(glassColour).mul(first[h]).mul(second[s]);
    return colours;
}

} // namespace

cv::Mat1f sampleOverTile(const std::function<double(SlidePoint)>& field, int step) {
    // One more sample on each side makes neighbouring tiles agree.
    const int count = tileSide / step + 2;
    cv::Mat1f samples(count, count);
    for (int y = 0; y < count; ++y)
        for (int x = 0; x < count; ++x)
            samples(y, x) = static_cast<float>(field({(x - 0.5) * step, (y - 0.5) * step}));
    cv::Mat1f smooth;
    cv::resize(samples, smooth, {}, step, step, cv::INTER_LINEAR);
    return smooth({step, step, tileSide, tileSide});
}

Section::Section(const CaseSpec& spec, const Gland& gland, std::size_t index)
    : mpp_(spec.mpp), side_(static_cast<int>(std::lround(spec.sideMicrons / spec.mpp))),
      seed_(mix(mix(spec.seed, 6), index)), mounting_(spec, gland, index),
      stampsByTile_(static_cast<std::size_t>(tilesAcross(side_)) * tilesAcross(side_)),
      fineNoise_(speckle(0.4 / mpp_, seed_)), coarseNoise_(speckle(1.8 / mpp_, seed_ + 1)) {
    Random random(seed_);
    Random ofCase(mix(spec.seed, 7));
    const std::string& stain = spec.stains[index];
    colours_ = mixColours(stain == "H&E", ofCase, random);
    const Histology histology = drawSection(gland, infiltrateOf(spec, gland, index), stain, random);
    ground_ = histology.ground;
    stamps_.reserve(histology.blobs.size());
    for (const Blob& blob : histology.blobs)
        addStamp(blob, gland.fragmentAt(blob.centre));
}

void Section::addStamp(const Blob& blob, std::size_t fragment) {
    const SlidePoint centre = mounting_.toSlide(blob.centre, fragment);
    const auto& rigid = mounting_.rigid(fragment);
    const auto [c, s] = rigid(polar(mpp_, blob.angle)) - rigid({});
    // What is thinner than a pixel is drawn wider and fainter.
    const double a = std::max(blob.length / mpp_, 0.8);
    const double b = std::max(blob.width / mpp_, 0.8);
    const double opacity = blob.length * blob.width / (a * b * mpp_ * mpp_);
    const double edgePixels = std::max(1.1, 0.75 / mpp_);
    const double sharpness = std::min(a, b) / (2 * edgePixels);
    const double limit = 1 + 0.5 / sharpness + 1.5 * blob.raggedness;
    const double halfWidth = std::sqrt(limit * (a * a * c * c + b * b * s * s));
    const double halfHeight = std::sqrt(limit * (a * a * s * s + b * b * c * c));

    const int across = tilesAcross(side_);
    const auto tileOf = [&](double pixel) {
        return std::clamp(static_cast<int>(pixel / tileSide), 0, across - 1);
    };
    for (int row = tileOf(centre.y - halfHeight); row <= tileOf(centre.y + halfHeight); ++row)
        for (int x = tileOf(centre.x - halfWidth); x <= tileOf(centre.x + halfWidth); ++x)
            stampsByTile_[row * across + x].push_back(stamps_.size());
    stamps_.emplace_back(centre.x - 0.5, centre.y - 0.5, c * c / (a * a) + s * s / (b * b),
                         c * s * (1 / (a * a) - 1 / (b * b)), s * s / (a * a) + c * c / (b * b),
                         halfHeight, limit, sharpness, opacity, blob.ink.haematoxylin,
                         blob.ink.second, blob.grain / std::max(1.0, 1.4 * mpp_),
                         blob.raggedness / 2);
}

void Section::paint(std::uint32_t index, cv::Point corner, cv::Mat1f& haematoxylin,
                    cv::Mat1f& second) const {
    constexpr int lanes = 4;
    const Stamp stamp = stamps_[index];
    const float centreX = stamp.x - static_cast<float>(corner.x);
    const float centreY = stamp.y - static_cast<float>(corner.y);
    const int top = std::max(0, cvCeil(centreY - stamp.halfHeight));
    const int bottom = std::min(tileSide - 1, cvFloor(centreY + stamp.halfHeight));
    const std::uint64_t offset = mix(0, index);
    for (int y = top; y <= bottom; ++y) {
        const float dy = static_cast<float>(y) - centreY;
        const float middle = centreX - stamp.xy * dy / stamp.xx;
        const float least = (stamp.yy - stamp.xy * stamp.xy / stamp.xx) * dy * dy;
        const float reach = std::sqrt(std::max(0.F, stamp.limit - least) / stamp.xx);
        const int right = std::min(tileSide - 1, cvFloor(middle + reach));
        const int noiseRow = y + static_cast<int>(offset % noiseSlack);
        const float* fine = fineNoise_[noiseRow] + (offset >> 8) % noiseSlack;
        const float* coarse = coarseNoise_[noiseRow] + (offset >> 16) % noiseSlack;
        float* first = haematoxylin[y];
        float* other = second[y];
        // Most runs are a few pixels long, so whole aligned groups beat a loop with a remainder.
        for (int x = std::max(0, cvCeil(middle - reach)) / lanes * lanes; x <= right; x += lanes) {
            using cv::v_float32x4;
            const auto all = [](float value) { return cv::v_setall_f32(value); };
            const v_float32x4 dx =
                v_add(v_float32x4(0, 1, 2, 3), all(static_cast<float>(x) - middle));
            const v_float32x4 level =
                v_fma(v_mul(dx, dx), all(stamp.xx),
                      v_fma(cv::v_load(coarse + x), all(stamp.raggedness), all(least - 1)));
            const v_float32x4 cover = v_min(
                v_max(v_fma(level, all(-stamp.sharpness), all(0.5F)), all(0)), all(stamp.opacity));
            const v_float32x4 gain = v_fma(cv::v_load(fine + x), all(stamp.grain), all(1));
            const auto blend = [&](float* pixels, float ink) {
                const v_float32x4 below = cv::v_load(pixels);
                v_store(pixels, v_fma(v_sub(v_mul(gain, all(ink)), below), cover, below));
            };
            blend(first + x, stamp.haematoxylin);
            blend(other + x, stamp.second);
        }
    }
}

cv::Mat3b Section::tile(int column, int row) const {
    cv::Mat3b rgb(tileSide, tileSide);
    const auto& stamps = stampsByTile_[row * tilesAcross(side_) + column];
    if (stamps.empty())
        return rgb.setTo(glassColour);

    const cv::Point corner(column * tileSide, row * tileSide);
    const SlidePoint origin{static_cast<double>(corner.x), static_cast<double>(corner.y)};
    const cv::Mat1f depth = sampleOverTile(
        [&](SlidePoint point) { return mounting_.toCase(origin + point).depth / mpp_; },
        mpp_ < 0.75 ? 16 : 8);
    // A section is never quite even in thickness.
    const cv::Mat1f thickness = sampleOverTile(
        [&](SlidePoint point) {
            const auto [x, y] = (origin + point) * mpp_;
            return stepsPerDensity * (1 + 0.1 * noise(seed_, {x, y}, 350));
        },
        32);

    const cv::Mat1f grain = fineNoise_({0, 0, tileSide, tileSide});
    cv::Mat1f haematoxylin;
    cv::Mat1f second;
    grain.convertTo(haematoxylin, CV_32F, 0.15 * ground_.haematoxylin, ground_.haematoxylin);
    grain.convertTo(second, CV_32F, 0.15 * ground_.second, ground_.second);
    for (const auto index : stamps)
        paint(index, corner, haematoxylin, second);

    for (int y = 0; y < tileSide; ++y) {
        const float* inside = depth[y];
        const float* steps = thickness[y];
        const float* first = haematoxylin[y];
        const float* other = second[y];
        const cv::Vec3b* colours = colours_[0];
        cv::Vec3b* out = rgb[y];
        for (int x = 0; x < tileSide; ++x) {
            const float amount = std::clamp(inside[x], 0.F, 1.F) * steps[x];
            out[x] = colours[cv::saturate_cast<std::uint8_t>(first[x] * amount) * inkSteps +
                             cv::saturate_cast<std::uint8_t>(other[x] * amount)];
        }
    }
    return rgb;
}

} // namespace stainscope::phantom
