#pragma once

#include <nlohmann/json_fwd.hpp>

#include <filesystem>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

class QuaZip;

namespace stainscope {

/// Reads entries into memory and never onto disk, so a name in the archive cannot lead anywhere.
/// Every failure is an Error that names the archive.
class ZipReader {
public:
    explicit ZipReader(std::filesystem::path path);
    ~ZipReader();

    /// Refuses an entry of more than `maxBytes` without unpacking it.
    std::string read(const std::string& name, std::size_t maxBytes);
    /// Also refuses deep nesting. What is not JSON comes back as a discarded value.
    nlohmann::json readJson(const std::string& name, std::size_t maxBytes);

    /// Refuses an archive of more entries, or of more bytes in all, without unpacking any.
    [[nodiscard]] std::vector<std::string> names(std::size_t maxEntries,
                                                 std::size_t maxBytes) const;

    /// The entries' checksums, which tell archives apart without reading them.
    [[nodiscard]] std::string checksums() const;

private:
    std::filesystem::path path_;
    std::unique_ptr<QuaZip> zip_;
};

/// Weights barely compress, and unpacking them would slow every load.
enum class Packing { Stored, Compressed };

/// An archive of named entries. The same entries give the same bytes.
std::string zipped(const std::vector<std::pair<std::string, std::string_view>>& entries,
                   Packing packing = Packing::Stored);

} // namespace stainscope
