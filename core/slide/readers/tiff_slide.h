#pragma once

#include "core/slide/slide.h"

namespace stainscope {

/// OME-TIFF, SVS and tiled TIFF, straight through libtiff. Null for any other file, and for those
/// that only OpenSlide decodes, such as SVS in JPEG 2000.
std::shared_ptr<Slide> openTiffSlide(const std::filesystem::path& path);

} // namespace stainscope
