#include "core/cohort/cache.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <zlib.h>

namespace stainscope {
namespace {

using Checksum = std::uint32_t;

Checksum checksum(std::string_view bytes) {
    return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

} // namespace

std::filesystem::path cacheFolder(const Project& project) {
    return project.folder / "cache";
}

CacheEntry::CacheEntry(const Project& project, std::string_view kind, const std::string& key)
    : path_(cacheFolder(project) / kind / key) {}

std::optional<std::string> CacheEntry::loadBytes() const {
    std::string bytes;
    try {
        bytes = readFile(path_);
    } catch (const Error&) {
        return std::nullopt;
    }
    if (bytes.size() < sizeof(Checksum))
        return std::nullopt;
    const std::size_t size = bytes.size() - sizeof(Checksum);
    const auto stored = record::unpack<Checksum>(bytes.substr(size));
    bytes.resize(size);
    if (stored != checksum(bytes))
        return std::nullopt;
    return bytes;
}

void CacheEntry::storeBytes(std::string bytes) const {
    record::append(bytes, checksum(bytes));
    writeFile(path_, bytes);
}

} // namespace stainscope
