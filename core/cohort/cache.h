#pragma once

#include "core/cohort/project.h"
#include "core/io/record.h"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stainscope {

/// May be deleted at any time.
std::filesystem::path cacheFolder(const Project& project);

/// One file of a project's cache. Its key must cover all that determines its contents, so that any
/// machine may write it and none has to invalidate it.
class CacheEntry {
public:
    CacheEntry(const Project& project, std::string_view kind, const std::string& key);

    /// Empty if it is missing or damaged.
    template <class T>
    [[nodiscard]] std::optional<T> load() const {
        return loadBytes().and_then(record::unpack<T>);
    }

    void store(const auto& value) const { storeBytes(record::pack(value)); }

private:
    [[nodiscard]] std::optional<std::string> loadBytes() const;
    void storeBytes(std::string bytes) const;

    std::filesystem::path path_;
};

} // namespace stainscope
