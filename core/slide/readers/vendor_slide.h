#pragma once

#include "core/slide/slide.h"

namespace stainscope {

/// Whether the file is a scanner's that only looks like a TIFF: its tiles overlap, say.
bool hasVendorLayout(const std::filesystem::path& path);

/// Through OpenSlide. Null if the file is in none of its formats.
std::shared_ptr<Slide> openVendorSlide(const std::filesystem::path& path);

} // namespace stainscope
