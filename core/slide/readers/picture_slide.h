#pragma once

#include "core/slide/slide.h"

namespace stainscope {

/// A PNG, JPEG or untiled TIFF, held in memory with a pyramid. Null if the file is none of them.
std::shared_ptr<Slide> openPicture(const std::filesystem::path& path);

} // namespace stainscope
