#pragma once

#include "core/base/error.h"
#include "core/slide/slide.h"

#include <cstdint>
#include <string_view>

namespace stainscope {

constexpr const char* aperioFormat = "Aperio SVS";
constexpr const char* tiledTiffFormat = "Tiled TIFF";

constexpr auto slidePixelFormat = QImage::Format_ARGB32_Premultiplied;

/// Level-0 pixels for each pixel of `level`. Writers round a level's size, so a ratio that such
/// rounding explains, like 4.00015, is the whole number.
double downsampleOf(QSize level, QSize finest);

/// Takes a scanner's own figure if it is plausible; otherwise `mppSource` says why not.
void adoptMpp(SlideInfo& info, double mpp, std::string_view source);

/// The same for a resolution tag, which often holds a default meant for screens or printers.
void adoptResolution(SlideInfo& info, double pixelsPerMetre);

bool describesPhantom(std::string_view imageDescription);

/// Throws an Error for a side of no pixels, or of more than any glass has.
void checkSlideSize(const std::filesystem::path& path, std::int64_t width, std::int64_t height);

/// Passes the file's tile size on to readers, unless tiles are tiny, huge or mere strips.
void suggestTileSize(SlideLevel& level, QSize stored);

Error truncatedOrDamaged(const std::filesystem::path& path, std::string_view cause);
Error damageAt(const SlideInfo& info, int level, QPoint pixel, std::string_view cause);

} // namespace stainscope
