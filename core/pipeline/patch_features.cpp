#include "core/pipeline/patch_features.h"

#include "core/base/error.h"
#include "core/pipeline/feature_store.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <format>
#include <span>
#include <utility>

namespace stainscope {
namespace {

/// With more unreadable patches than this, a verdict would be about another slide.
constexpr double maxDamagedShare = 0.25;

/// Null if the patch is damaged.
QImage readPatch(const Slide& slide, SlidePoint corner, double side) try {
    return readRgb(slide, {corner.x, corner.y, side, side}, {patchPixels, patchPixels});
} catch (const Error&) {
    return {};
}

/// Leaves out damaged patches.
void encodeBatch(const Slide& slide, double side, std::span<const SlidePoint> corners,
                 nn::Encoder& encoder, FeatureStore& store) {
    static_assert(3 * patchPixels % 4 == 0, "QImage would pad the rows.");
    std::vector<std::uint8_t> isIntact(corners.size());
    const std::vector<float> values = encoder.encode(
        static_cast<int>(corners.size()), [&](int patch, std::span<std::uint8_t> pixels) {
            const QImage image = readPatch(slide, corners[patch], side);
            isIntact[patch] = !image.isNull();
            if (isIntact[patch])
                std::copy_n(image.constBits(), pixels.size(), pixels.begin());
        });
    if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
        throw Error("The encoder gave features that are not numbers for {}. Its weights may be "
                    "damaged{}.",
                    slide.info().path.string(),
                    encoder.precision() == nn::Precision::Float16
                        ? ", or need float32 (set --precision float32)"
                        : "");
    const std::size_t width = encoder.width();
    for (std::size_t patch = 0; patch < corners.size(); ++patch)
        if (isIntact[patch])
            store.add(encoder.precision(), corners[patch],
                      std::span(values).subspan(patch * width, width));
}

PatchGrid patchesOf(const CaseSlide& slide, const ProjectSettings& settings) {
    try {
        return layPatches(*slide.tissue, patchPixels * settings.patchMpp / *slide.mpp,
                          settings.minTissueShare);
    } catch (const Error& error) {
        throw Error("Cannot cut {} into patches. {}", slide.entry.path.string(), error.what());
    }
}

std::vector<SlidePoint> missingFrom(const FeatureStore& store, std::vector<SlidePoint> corners) {
    std::erase_if(corners, [&](SlidePoint corner) { return !store.find(corner).empty(); });
    return corners;
}

/// Down each column of a band of rows, so that tiles are still cached when the patch below needs
/// them. A band is no higher than what the readers keep of a slide in strips.
std::vector<SlidePoint> inReadingOrder(std::vector<SlidePoint> corners, const PatchGrid& grid) {
    const long bandRows = std::max(1L, static_cast<long>(1024 / grid.side));
    std::ranges::stable_sort(corners, {}, [&](SlidePoint corner) {
        const long row = std::lround((corner.y - grid.corners.front().y) / grid.side);
        return std::pair(row / bandRows, corner.x);
    });
    return corners;
}

/// Damage may be repaired, or be a network's hiccup, so it is never remembered.
bool isAnyReadable(const CaseSlide& slide, std::span<const SlidePoint> corners, double side) {
    return std::ranges::any_of(corners, [&](SlidePoint corner) {
        return !readPatch(*slide.slide, corner, side).isNull();
    });
}

bool isTooDamaged(std::size_t damaged, const PatchGrid& grid) {
    return static_cast<double>(damaged) >
           maxDamagedShare * static_cast<double>(grid.corners.size());
}

} // namespace

void requireUsable(const CaseSlide& slide) {
    if (!slide.problem.empty())
        throw Error("{}", slide.problem);
    if (!slide.mpp && slide.entry.features.empty())
        throw Error(
            "{} states no usable µm/px, so patches cannot be cut to size. Set its scale, or "
            "give the project one for such slides (--mpp).",
            slide.entry.file().string());
}

PatchFeatures encodePatches(const Project& project, const CaseSlide& slide,
                            const EncoderSource& encoder, const Progress& progress) {
    const PatchGrid wanted = patchesOf(slide, project.settings);
    FeatureStore store(project, slide);
    const auto missing = inReadingOrder(missingFrom(store, wanted.corners), wanted);
    if (isAnyReadable(slide, missing, wanted.side)) {
        nn::Encoder& loaded = encoder();
        progress.report(0, std::format("Embedding {}", slide.entry.stain));
        try {
            for (std::span left = missing; !left.empty();) {
                progress.report(1 - static_cast<double>(left.size()) / missing.size());
                const auto batch =
                    left.first(std::min<std::size_t>(loaded.batchSize(), left.size()));
                encodeBatch(*slide.slide, wanted.side, batch, loaded, store);
                left = left.subspan(batch.size());
            }
        } catch (...) {
            store.save();
            throw;
        }
        store.save();
    }

    PatchFeatures features{.grid = {.side = wanted.side}};
    for (const SlidePoint corner : wanted.corners) {
        if (const auto row = store.find(corner); !row.empty()) {
            features.width = static_cast<int>(row.size());
            features.values.reserve(wanted.corners.size() * row.size());
            features.values.append_range(row);
            features.grid.corners.push_back(corner);
        }
    }
    features.damagedPatches = wanted.corners.size() - features.grid.corners.size();
    if (isTooDamaged(features.damagedPatches, wanted))
        throw Error("{} is too damaged to analyse: {} of its {} patches cannot be read.",
                    slide.entry.path.string(), features.damagedPatches, wanted.corners.size());
    return features;
}

bool arePatchesEncoded(const Project& project, const CaseSlide& slide) {
    const PatchGrid wanted = patchesOf(slide, project.settings);
    const auto missing = missingFrom(FeatureStore(project, slide), wanted.corners);
    return !isTooDamaged(missing.size(), wanted) && !isAnyReadable(slide, missing, wanted.side);
}

} // namespace stainscope
