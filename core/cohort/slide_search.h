#pragma once

#include <filesystem>
#include <functional>
#include <vector>

namespace stainscope {

struct FoundFile {
    std::filesystem::path path;
    /// What nameSlides() should read: relative to the folder that was searched.
    std::filesystem::path name;
};

struct FileSearch {
    /// Sorted by path.
    std::vector<FoundFile> found;
    std::vector<std::filesystem::path> passedOver;
};

/// Searches a folder and those below it, or takes a single file as it is. Leaves out hidden files,
/// projects and MIRAX's side folders. A folder of DICOM files is one slide.
FileSearch searchFiles(const std::filesystem::path& place,
                       const std::function<bool(const std::filesystem::path&)>& isWanted);

} // namespace stainscope
