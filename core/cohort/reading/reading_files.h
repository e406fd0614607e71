#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <string>
#include <vector>

namespace stainscope {

/// A short file name that shows `text` and differs for every text, also where case is ignored.
std::string fileKey(const std::string& text);

/// Sorted, without hidden files. The folder may be absent, or a Qt resource.
std::vector<std::filesystem::path> jsonFilesIn(const std::filesystem::path& folder);

/// Throws an Error for a file of more than 16 MB.
nlohmann::json readSmallJson(const std::filesystem::path& file);

} // namespace stainscope
