#pragma once

#include "core/tissue/patch_grid.h"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// One slide's features as CLAM, TRIDENT and STAMP keep them, in HDF5.
struct FeatureFile {
    int width = 0;
    /// One row of `width` for each patch. A slide without tissue has none.
    std::vector<float> values;
    PatchGrid grid;
    /// Micrometres for each pixel of `grid`. CLAM's files do not say.
    std::optional<double> mpp;
    /// As the other tool names it; empty if unstated.
    std::string encoder;
};

/// Pass the slide's µm/px if there is a slide: it overrules the file's, and STAMP's micrometres
/// become its level-0 pixels. Without it they become pixels of the scale that STAMP embedded at.
/// Throws an Error that names the file and the cause. Any thread may call these functions.
FeatureFile readFeatureFile(const std::filesystem::path& path, std::optional<double> slideMpp = {});

/// The same but for `values`, which stays empty and unchecked.
FeatureFile describeFeatureFile(const std::filesystem::path& path);

/// In TRIDENT's layout, which CLAM reads too. Corners are rounded to whole pixels.
void writeFeatureFile(const std::filesystem::path& path, const FeatureFile& features);

/// By extension alone.
bool looksLikeFeatureFile(const std::filesystem::path& path);

} // namespace stainscope
