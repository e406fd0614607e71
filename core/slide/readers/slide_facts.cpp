#include "core/slide/readers/slide_facts.h"

#include "core/phantom/phantom.h"

#include <algorithm>
#include <cmath>
#include <format>

namespace stainscope {

bool isPlausibleMpp(double mpp) {
    // From an oil objective to a thumbnail of the whole glass.
    return mpp >= 0.05 && mpp <= 100;
}

double downsampleOf(QSize level, QSize finest) {
    const QSizeF full = finest;
    const double ratio = (full.width() / level.width() + full.height() / level.height()) / 2;
    for (const double whole : {std::exp2(std::round(std::log2(ratio))), std::round(ratio)})
        if (std::abs(full.width() / whole - level.width()) < 1 &&
            std::abs(full.height() / whole - level.height()) < 1)
            return whole;
    return ratio;
}

void adoptMpp(SlideInfo& info, double mpp, std::string_view source) {
    if (isPlausibleMpp(mpp)) {
        info.mpp = mpp;
        info.mppSource = source;
    } else {
        info.mppSource = std::format("{} gives {:.4g} µm/px, which no microscope has", source, mpp);
    }
}

void adoptResolution(SlideInfo& info, double pixelsPerMetre) {
    // Just finer than 2400 dpi, the highest default of printers.
    constexpr double coarsestBelieved = 10.5;
    if (!(pixelsPerMetre > 0))
        return;
    const double mpp = 1e6 / pixelsPerMetre;
    if (mpp <= coarsestBelieved)
        adoptMpp(info, mpp, "Resolution tag");
    else
        info.mppSource = std::format("{:.0f} dpi is a screen or print setting, not a scale",
                                     pixelsPerMetre * 0.0254);
}

bool describesPhantom(std::string_view imageDescription) {
    return imageDescription.starts_with(phantom::syntheticMark);
}

void checkSlideSize(const std::filesystem::path& path, std::int64_t width, std::int64_t height) {
    constexpr std::int64_t longestSide = 2'000'000;
    if (std::min(width, height) < 1 || std::max(width, height) > longestSide)
        throw Error(
            "Cannot open {}: it states a size of {} × {} px, and a side must be 1 to {} px.",
            path.string(), width, height, longestSide);
}

void suggestTileSize(SlideLevel& level, QSize stored) {
    if (std::min(stored.width(), stored.height()) >= 128 &&
        std::max(stored.width(), stored.height()) <= 1024)
        level.tileSize = stored;
}

Error truncatedOrDamaged(const std::filesystem::path& path, std::string_view cause) {
    return Error("Cannot open {}: it is truncated or damaged ({}).", path.string(), cause);
}

Error damageAt(const SlideInfo& info, int level, QPoint pixel, std::string_view cause) {
    const double downsample = info.levels.at(level).downsample;
    return Error("{} is damaged near pixel ({:.0f}, {:.0f}): {}.", info.path.string(),
                 pixel.x() * downsample, pixel.y() * downsample, cause);
}

} // namespace stainscope
