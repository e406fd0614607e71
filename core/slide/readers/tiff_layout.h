#pragma once

#include "core/slide/readers/tiff_file.h"
#include "core/slide/slide.h"

#include <optional>
#include <vector>

namespace stainscope {

/// Which images of a TIFF file make up the slide.
struct TiffLayout {
    SlideInfo info;
    /// For each level one image, or one for each of red, green and blue.
    std::vector<std::vector<TiffImage>> levels;
    /// Of 16-bit samples.
    int significantBits = 16;
};

/// For OME-TIFF, SVS and tiled TIFF. Empty for a file that another reader should try.
std::optional<TiffLayout> readTiffLayout(const std::filesystem::path& path);

} // namespace stainscope
