#pragma once

#include "core/base/geometry.h"

#include <QImage>
#include <QRect>

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

struct SlideLevel {
    int width = 0;
    int height = 0;
    /// Pixel x of this level starts at level-0 pixel x · downsample.
    double downsample = 1;
    /// Reading is fastest one whole tile at a time. Tiles start at (0, 0).
    QSize tileSize = {256, 256};
    /// Not in the file: made from the finer levels, so slow the first time.
    bool isComputed = false;
};

struct SlideInfo {
    std::filesystem::path path;
    std::string format;
    /// Finest first, never empty.
    std::vector<SlideLevel> levels;
    /// The part that was scanned.
    SlideRect bounds;
    /// Micrometres a level-0 pixel. Empty if the file states none, or none that can be true.
    std::optional<double> mpp;
    /// Where `mpp` comes from, or why the stated value was refused.
    std::string mppSource;
    QByteArray iccProfile;
    /// Made by the phantom.
    bool synthetic = false;
};

/// The pixels of one slide. Every member may be called from any thread at any time.
class Slide {
public:
    virtual ~Slide() = default;

    [[nodiscard]] virtual const SlideInfo& info() const = 0;

    /// `area` is in the pixels of `level`, and may reach outside the slide. The result is
    /// premultiplied ARGB, transparent where nothing was scanned. Damage within `area` throws an
    /// Error, and the rest of the slide stays readable.
    [[nodiscard]] virtual QImage read(int level, const QRect& area) const = 0;
};

/// Throws an Error that names the file and the cause.
std::shared_ptr<Slide> openSlide(const std::filesystem::path& path);

/// By extension alone, to pass over stray files quickly.
bool looksLikeSlide(const std::filesystem::path& path);

/// Whether a microscope's image can have this many micrometres a pixel.
bool isPlausibleMpp(double mpp);

/// `area` resampled to `size` from the best level, as RGB888 over white. Memory is in proportion to
/// `size`, however large `area` is. Throws an Error if `area` is damaged.
QImage readRgb(const Slide& slide, const SlideRect& area, QSize size);

/// Knows a slide by its size and a sample of its pixels, whatever its name. Takes milliseconds.
std::string fingerprint(const Slide& slide);

} // namespace stainscope
