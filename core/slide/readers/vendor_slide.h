#pragma once

#include "core/slide/slide.h"

namespace stainscope {

/// Through OpenSlide. Null if the file is in none of its formats.
std::shared_ptr<Slide> openVendorSlide(const std::filesystem::path& path);

} // namespace stainscope
