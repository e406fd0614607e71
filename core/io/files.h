#pragma once

#include <QString>
#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <string>
#include <string_view>

namespace stainscope {

inline QString toQString(const std::filesystem::path& path) {
    return QString::fromStdU16String(path.u16string());
}

inline std::filesystem::path toPath(const QString& text) {
    return text.toStdU16String();
}

/// Throws an Error that names the file.
std::string readFile(const std::filesystem::path& path);
nlohmann::json readJson(const std::filesystem::path& path);

/// With its parents, unless it is there.
void makeFolder(const std::filesystem::path& folder);

/// Makes missing folders, then replaces the file whole or, with an Error, not at all.
void writeFile(const std::filesystem::path& path, std::string_view bytes);
void writeJson(const std::filesystem::path& path, const nlohmann::json& value);

/// A name that stays one file's name on every system, whatever the text holds.
std::string safeFileName(std::string_view text);

/// 32 hex digits of SHA-256: for fingerprints and cache keys.
std::string digest(std::string_view bytes);

} // namespace stainscope
