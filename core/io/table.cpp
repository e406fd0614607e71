#include "core/io/table.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/io/text.h"

#include <QTextStream>
#include <arrow/csv/parser.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>

namespace stainscope {
namespace {

using Row = std::vector<std::string>;

constexpr std::uintmax_t maxTableBytes = 64'000'000;

std::ptrdiff_t filledCells(const Row& row) {
    return std::ranges::count_if(row, [](const auto& cell) { return !cell.empty(); });
}

/// Row by row, since titles and notes have fewer cells than the table. Drops blank rows.
std::vector<Row> splitRows(std::string_view text, char delimiter, std::size_t maxRows) {
    auto options = arrow::csv::ParseOptions::Defaults();
    options.delimiter = delimiter;
    options.newlines_in_values = true;

    std::vector<Row> rows;
    while (!text.empty() && rows.size() < maxRows) {
        arrow::csv::BlockParser parser(options, -1, -1, 1);
        std::uint32_t consumed = 0;
        if (!parser.ParseFinal(text, &consumed).ok() || parser.num_rows() == 0)
            break;
        text.remove_prefix(consumed);
        Row row;
        std::ignore = parser.VisitLastRow([&](const std::uint8_t* cell, std::uint32_t size, bool) {
            row.push_back(trimmed({reinterpret_cast<const char*>(cell), size}));
            return arrow::Status::OK();
        });
        if (filledCells(row) > 0)
            rows.push_back(std::move(row));
    }
    return rows;
}

struct Shape {
    std::size_t rows = 0;
    std::size_t columns = 0;
    char delimiter = ',';

    auto operator<=>(const Shape&) const = default;
};

/// The delimiter that cuts the most rows into one number of cells.
Shape findShape(std::string_view text) {
    Shape best;
    for (const char delimiter : {',', ';', '\t'}) {
        std::map<std::size_t, std::size_t> rowsByWidth;
        for (const Row& row : splitRows(text, delimiter, 200))
            if (row.size() > 1)
                best = std::max(best, Shape{++rowsByWidth[row.size()], row.size(), delimiter});
    }
    return best;
}

/// The first row that is as full as a typical one. Its first cell may be an unnamed index.
std::vector<Row>::iterator findHeader(std::vector<Row>& rows) {
    auto counts = rows | std::views::transform(filledCells) | std::ranges::to<std::vector>();
    const auto typical = counts.begin() + std::ssize(counts) / 2;
    std::ranges::nth_element(counts, typical);
    return std::ranges::find_if(rows, [&](const Row& row) {
        const auto filled = filledCells(row);
        return filled > 1 && filled + (row.front().empty() ? 1 : 0) >= *typical;
    });
}

std::string readText(const std::filesystem::path& path) {
    std::error_code failure;
    if (std::filesystem::file_size(path, failure) > maxTableBytes && !failure)
        throw Error("{} is larger than a table may be: 64 MB.", path.string());
    const QString text = QTextStream(QByteArray::fromStdString(readFile(path))).readAll();
    if (text.contains(QChar::ReplacementCharacter) || text.contains(QChar::Null))
        throw Error("{} is not Unicode text. Save it as \"CSV UTF-8\".", path.string());
    return text.normalized(QString::NormalizationForm_C).toStdString();
}

std::string csvCell(const ResultTable::Cell& cell) {
    if (const auto* number = std::get_if<double>(&cell))
        return std::isnan(*number) ? "" : std::format("{:.9g}", *number);
    auto text = QString::fromStdString(std::get<std::string>(cell));
    const auto isIn = [](QStringView set) { return [set](QChar c) { return set.contains(c); }; };
    if (const QString start = text.trimmed().left(1); std::ranges::any_of(start, isIn(u"=+-@")))
        text.prepend('\'');
    if (std::ranges::any_of(text, isIn(u",;\t\"\r\n")))
        text = '"' + text.replace('"', "\"\"") + '"';
    return text.toStdString();
}

std::string csvLine(const auto& cells) {
    return joined(cells | std::views::transform(csvCell), ",") + '\n';
}

} // namespace

std::optional<std::size_t> TextTable::findColumn(std::string_view name) const {
    const auto found = std::ranges::find(header, folded(name), folded);
    if (std::ranges::count(header, folded(name), folded) > 1)
        throw Error("The table has more than one column called \"{}\".", name);
    return found == header.end() ? std::nullopt : std::optional(found - header.begin());
}

TextTable readTable(const std::filesystem::path& path) {
    const std::string text = readText(path);
    const Shape shape = findShape(text);
    if (shape.rows == 0)
        throw Error("{} has no columns set apart by commas, semicolons or tabs.", path.string());

    auto rows = splitRows(text, shape.delimiter, text.size());
    if (std::ranges::count(text, '"') % 2 == 1)
        for (const Row& row : rows)
            if (std::ranges::any_of(row, [](const auto& cell) { return cell.contains('\n'); }))
                throw Error("In {}, a quote that opens in the row of \"{:.30}\" is never closed.",
                            path.string(), row.front());

    const auto header = findHeader(rows);
    if (header == rows.end())
        throw Error("{} has no header row with two or more columns.", path.string());

    TextTable table{.header = *header};
    for (Row& row : std::ranges::subrange(header + 1, rows.end())) {
        const auto filled = filledCells(row);
        const std::string start = row.front();
        row.resize(table.header.size());
        if (filledCells(row) != filled)
            throw Error("In {}, the row that starts with \"{}\" has more cells than the header.",
                        path.string(), start);
        table.rows.push_back(std::move(row));
    }
    return table;
}

std::string toCsv(const ResultTable& table) {
    std::string text = csvLine(table.header);
    for (const auto& row : table.rows)
        text += csvLine(row);
    return text;
}

} // namespace stainscope
