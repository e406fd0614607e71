#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace stainscope {

/// A table that a user brought. Every cell is trimmed text, so `007` stays `007`.
struct TextTable {
    std::vector<std::string> header;
    std::vector<std::vector<std::string>> rows;

    /// Ignores letter case.
    [[nodiscard]] std::optional<std::size_t> findColumn(std::string_view name) const;
};

/// Reads CSV or TSV as people save it. Throws an Error that names the file.
TextTable readTable(const std::filesystem::path& path);

/// A table that we write. NaN is an empty cell.
struct ResultTable {
    using Cell = std::variant<std::string, double>;

    std::vector<std::string> header;
    std::vector<std::vector<Cell>> rows;
};

/// Text that a spreadsheet would run as a formula is written so that it stays text.
std::string toCsv(const ResultTable& table);

} // namespace stainscope
