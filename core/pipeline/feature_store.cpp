#include "core/pipeline/feature_store.h"

#include "core/pipeline/slide_keys.h"

#include <format>
#include <ranges>

namespace stainscope {
namespace {

constexpr auto checkpointInterval = std::chrono::minutes(1);

} // namespace

FeatureStore::FeatureStore(const Project& project, const CaseSlide& slide) {
    const std::string key = featuresKey(project, slide);
    shelves_.push_back({.entry = {project, "features", key}});
    if (!project.settings.onlyFloat32)
        for (const auto name : nn::precisionNames | std::views::drop(1))
            shelves_.push_back({.entry = {project, "features", std::format("{}-{}", key, name)}});

    for (Shelf& shelf : shelves_) {
        shelf.stored = shelf.entry.load<Stored>().value_or(Stored());
        for (std::size_t row = 0; const auto [x, y] : shelf.stored.corners)
            shelf.rows.emplace(std::pair(x, y), row++);
    }
}

std::span<const float> FeatureStore::find(SlidePoint corner) const {
    for (const auto& [entry, stored, rows, isSaved] : shelves_)
        if (const auto row = rows.find({corner.x, corner.y}); row != rows.end())
            return std::span(stored.values).subspan(row->second * stored.width, stored.width);
    return {};
}

void FeatureStore::add(nn::Precision precision, SlidePoint corner, std::span<const float> values) {
    auto& [entry, stored, rows, isSaved] = shelves_.at(std::to_underlying(precision));
    rows.emplace(std::pair(corner.x, corner.y), stored.corners.size());
    stored.width = static_cast<int>(values.size());
    stored.corners.push_back(corner);
    stored.values.append_range(values);
    isSaved = false;
    if (Clock::now() - lastSaved_ > checkpointInterval)
        save();
}

void FeatureStore::save() {
    for (Shelf& shelf : shelves_)
        if (!std::exchange(shelf.isSaved, true))
            shelf.entry.store(shelf.stored);
    lastSaved_ = Clock::now();
}

} // namespace stainscope
