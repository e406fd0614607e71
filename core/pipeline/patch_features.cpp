#include "core/pipeline/patch_features.h"

#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/pipeline/slide_keys.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <future>
#include <map>

namespace stainscope {
namespace {

using Clock = std::chrono::steady_clock;

constexpr auto checkpointInterval = std::chrono::minutes(1);

/// With more unreadable patches than this, a verdict would be about another slide.
constexpr double maxDamagedShare = 0.25;

/// Every patch of a slide that has been encoded so far. A changed mask only adds to them.
class FeatureStore {
public:
    explicit FeatureStore(CacheEntry entry)
        : entry_(std::move(entry)), stored_(entry_.load<Stored>().value_or(Stored())) {
        for (const SlidePoint corner : stored_.corners)
            addRow(corner);
    }

    [[nodiscard]] int width() const { return stored_.width; }

    /// Empty if the patch has not been encoded.
    [[nodiscard]] std::span<const float> find(SlidePoint corner) const {
        const auto row = rows_.find({corner.x, corner.y});
        if (row == rows_.end())
            return {};
        return std::span(stored_.values).subspan(row->second * width(), width());
    }

    void add(std::span<const SlidePoint> corners, std::span<const float> values) {
        stored_.width = static_cast<int>(values.size() / corners.size());
        stored_.corners.append_range(corners);
        stored_.values.append_range(values);
        for (const SlidePoint corner : corners)
            addRow(corner);
        isSaved_ = false;
        if (Clock::now() - lastSaved_ > checkpointInterval)
            save();
    }

    void save() {
        if (!std::exchange(isSaved_, true))
            entry_.store(stored_);
        lastSaved_ = Clock::now();
    }

private:
    struct Stored {
        int width = 0;
        std::vector<SlidePoint> corners;
        std::vector<float> values;
    };

    void addRow(SlidePoint corner) { rows_.emplace(std::pair(corner.x, corner.y), rows_.size()); }

    CacheEntry entry_;
    Stored stored_;
    std::map<std::pair<double, double>, std::size_t> rows_;
    bool isSaved_ = true;
    Clock::time_point lastSaved_ = Clock::now();
};

struct Batch {
    std::vector<SlidePoint> corners;
    std::vector<std::uint8_t> pixels;
};

/// Leaves out damaged patches.
Batch readBatch(const Slide& slide, double side, std::span<const SlidePoint> corners) {
    constexpr std::size_t rowBytes = 3 * patchPixels;
    Batch batch;
    batch.pixels.reserve(corners.size() * patchPixels * rowBytes);
    for (const SlidePoint corner : corners) {
        try {
            const QImage patch =
                readRgb(slide, {corner.x, corner.y, side, side}, {patchPixels, patchPixels});
            for (int row = 0; row < patchPixels; ++row)
                batch.pixels.append_range(std::span(patch.constScanLine(row), rowBytes));
            batch.corners.push_back(corner);
        } catch (const Error&) {
            continue;
        }
    }
    return batch;
}

void encodeMissing(const Slide& slide, const PatchGrid& missing, nn::Encoder& encoder,
                   FeatureStore& store, const Progress& progress) {
    const std::span corners(missing.corners);
    const auto batchSize = static_cast<std::size_t>(encoder.batchSize());
    const auto startReading = [&](std::size_t first) {
        return std::async(std::launch::async, readBatch, std::cref(slide), missing.side,
                          corners.subspan(first, std::min(batchSize, corners.size() - first)));
    };

    // The next batch is decoded while this one is encoded.
    auto next = startReading(0);
    for (std::size_t first = 0; first < corners.size(); first += batchSize) {
        progress.report(static_cast<double>(first) / static_cast<double>(corners.size()));
        const Batch batch = next.get();
        if (first + batchSize < corners.size())
            next = startReading(first + batchSize);
        if (batch.corners.empty())
            continue;
        const std::vector<float> values = encoder.encode(batch.pixels);
        if (!std::ranges::all_of(values, [](float value) { return std::isfinite(value); }))
            throw Error("The encoder gave features that are not numbers for {}. Its weights may be "
                        "damaged.",
                        slide.info().path.string());
        store.add(batch.corners, values);
    }
}

PatchGrid patchesOf(const CaseSlide& slide, const ProjectSettings& settings) {
    try {
        return layPatches(*slide.tissue, patchPixels * settings.patchMpp / *slide.mpp,
                          settings.minTissueShare);
    } catch (const Error& error) {
        throw Error("Cannot cut {} into patches. {}", slide.entry.path.string(), error.what());
    }
}

} // namespace

PatchFeatures encodePatches(const Project& project, const CaseSlide& slide,
                            const EncoderSource& encoder, const Progress& progress) {
    const PatchGrid wanted = patchesOf(slide, project.settings);

    FeatureStore store({project, "features", featuresKey(project, slide)});
    PatchGrid missing = wanted;
    std::erase_if(missing.corners, [&](SlidePoint corner) { return !store.find(corner).empty(); });
    if (!missing.corners.empty()) {
        nn::Encoder& loaded = encoder();
        progress.report(0, std::format("Embedding {}", slide.entry.stain));
        try {
            encodeMissing(*slide.slide, missing, loaded, store, progress);
        } catch (const Cancelled&) {
            store.save();
            throw;
        }
        store.save();
    }

    PatchFeatures features{.grid = {.side = wanted.side}, .width = store.width()};
    features.values.reserve(wanted.corners.size() * store.width());
    for (const SlidePoint corner : wanted.corners) {
        if (const auto row = store.find(corner); !row.empty()) {
            features.grid.corners.push_back(corner);
            features.values.append_range(row);
        }
    }
    features.damagedPatches = wanted.corners.size() - features.grid.corners.size();
    if (static_cast<double>(features.damagedPatches) >
        maxDamagedShare * static_cast<double>(wanted.corners.size()))
        throw Error("{} is too damaged to analyse: {} of its {} patches cannot be read.",
                    slide.entry.path.string(), features.damagedPatches, wanted.corners.size());
    return features;
}

} // namespace stainscope
