#pragma once

#include "core/base/error.h"

#include <nlohmann/json.hpp>

#include <filesystem>

namespace stainscope {

/// Of projects, slide edits and model bundles.
constexpr int formatVersion = 1;

/// Calls `read` on a stored document, and names `path` if that is too new or not as expected.
auto readVersioned(const std::filesystem::path& path, const nlohmann::json& document, auto read,
                   int newest = formatVersion) {
    try {
        if (const int version = document.at("format_version"); version > newest)
            throw Error("{} has format version {}. This Stainscope reads up to version {}, so "
                        "install a newer one.",
                        path.string(), version, newest);
        return read(document);
    } catch (const nlohmann::json::exception& error) {
        throw Error("{} is damaged: {}.", path.string(), error.what());
    }
}

} // namespace stainscope
