#include "core/base/error.h"
#include "core/io/table.h"
#include "core/io/text.h"
#include "core/pipeline/nuclei/centre_files.h"
#include "core/pipeline/spellings.h"

#include <QLocale>
#include <QRegularExpression>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <ranges>

namespace stainscope {
namespace {

/// The header's words in lower case, one space apart: `Centroid_X (µm)` is `centroid x μm`.
QString wordsOf(const std::string& header) {
    static const QRegularExpression gaps(R"([^\p{L}\p{N}]+)");
    return QString::fromStdString(folded(header)).replace(gaps, " ").trimmed();
}

/// Of the first pattern that any header fits.
std::optional<std::size_t> findColumn(const TextTable& table, const std::string& file,
                                      const QStringList& patterns) {
    for (const QString& pattern : patterns) {
        const QRegularExpression whole(QRegularExpression::anchoredPattern(pattern));
        std::optional<std::size_t> found;
        for (std::size_t column = 0; column < table.header.size(); ++column) {
            if (!wordsOf(table.header[column]).contains(whole))
                continue;
            if (found)
                throw Error(R"({} has both "{}" and "{}", which may mean the same. Remove one.)",
                            file, table.header[*found], table.header[column]);
            found = column;
        }
        if (found)
            return found;
    }
    return std::nullopt;
}

std::optional<std::size_t> findImageColumn(const TextTable& table, const std::string& file,
                                           const KnowsSlide& isKnown) {
    QStringList patterns{"(image|img)", "(slide|wsi)", "file", "case", "patient"};
    for (QString& pattern : patterns)
        pattern += "( ?(id|name|no|number))?";
    if (const auto column = findColumn(table, file, patterns))
        return column;
    // Under any other header too, or a cohort's centres might all go to one slide. Numbers are no
    // evidence, since rows are numbered as well.
    for (std::size_t column = 0; column < table.header.size(); ++column)
        for (const auto& row : table.rows | std::views::stride(table.rows.size() / 100 + 1))
            if (row[column].find_first_not_of("0123456789.,-") != std::string::npos &&
                isKnown(row[column]))
                return column;
    return std::nullopt;
}

struct Coordinates {
    std::size_t x = 0;
    std::size_t y = 0;
    std::optional<CentreUnit> unit;
};

Coordinates findCoordinates(const TextTable& table, const std::string& file) {
    const QString filler = "(centroid|centre|center|position|pos|location|nucleus|cell|coordinate|"
                           "coord|in)";
    const QString name = "(" + filler + " ?)*%1( ?" + filler + ")*";
    // Folding has turned the micro sign into a mu.
    const QString microns = "([μu]m|microns?|micromet(re|er)s?)";
    for (auto [suffix, unit] :
         {std::pair<QString, std::optional<CentreUnit>>{" ?(px|pixels?)", CentreUnit::Pixels},
          {" ?" + microns, CentreUnit::Microns},
          {"", std::nullopt}}) {
        const auto x = findColumn(table, file, {name.arg('x') + suffix});
        const auto y = findColumn(table, file, {name.arg('y') + suffix});
        if (!x || !y)
            continue;
        // Units may have a row of their own.
        if (!table.rows.empty() &&
            wordsOf(table.rows.front()[*x]).contains(QRegularExpression("^" + microns)))
            unit = CentreUnit::Microns;
        return {*x, *y, unit};
    }
    throw Error(R"({} needs columns "x" and "y", in pixels or µm. Its columns are {:.300}.)", file,
                joined(table.header));
}

/// The x and the y of each row, NaN where a cell is no number.
std::vector<double> readNumbers(const TextTable& table, const Coordinates& columns,
                                const std::string& file) {
    const auto cell = [&](std::size_t index) -> const std::string& {
        return table.rows[index / 2][index % 2 == 0 ? columns.x : columns.y];
    };
    const auto readAs = [&](const QLocale& locale) {
        std::vector<double> numbers(2 * table.rows.size());
        for (std::size_t index = 0; index < numbers.size(); ++index) {
            QString text = QString::fromStdString(cell(index));
            text.removeIf([](QChar c) { return c.isSpace() || c == u'\'' || c == u'’'; });
            bool isNumber = false;
            const double number = locale.toDouble(text, &isNumber);
            numbers[index] = isNumber && std::isfinite(number)
                                 ? number
                                 : std::numeric_limits<double>::quiet_NaN();
        }
        return numbers;
    };
    const auto failures = [](const std::vector<double>& numbers) {
        return std::ranges::count_if(numbers, [](double number) { return std::isnan(number); });
    };
    auto withPoints = readAs(QLocale(QLocale::English));
    auto withCommas = readAs(QLocale(QLocale::German));
    if (failures(withCommas) < failures(withPoints))
        return withCommas;
    if (failures(withCommas) == failures(withPoints))
        for (std::size_t index = 0; index < withPoints.size(); ++index)
            if (cell(index).contains(',') && withCommas[index] < withPoints[index])
                throw Error(R"(In row {} of {}, the comma in "{}" may mark decimals or thousands. )"
                            "Save the numbers with a decimal point and no thousands separator.",
                            index / 2 + 1, file, cell(index));
    return withPoints;
}

} // namespace

void CentreFile::noteLeftOut(std::string_view why, std::span<const std::size_t> numbers) {
    constexpr std::size_t mostListed = 50;
    const auto text = [](std::size_t number) { return std::to_string(number); };
    if (!numbers.empty())
        notes.push_back(std::format(
            "{} that {} ({}): {}{}.", items, why, numbers.size(),
            joined(numbers | std::views::take(mostListed) | std::views::transform(text)),
            numbers.size() > mostListed ? " and more" : ""));
}

CentreFile readCentreTable(const std::filesystem::path& path, const KnowsSlide& isKnown) {
    TextTable table = readTable(path);
    const std::string file = path.string();
    const Coordinates columns = findCoordinates(table, file);
    const auto image = findImageColumn(table, file, isKnown);
    const auto stain = findColumn(table, file, {"stain"});
    const auto kind = findColumn(table, file, {"object type"});
    const auto label = findColumn(
        table, file, {"classification", "class( ?name)?", "((cell|nucleus) ?)?type", "label"});
    if (label)
        unifySpellings(table, *label);

    CentreFile result{.namesImages = image.has_value(),
                      .unit = columns.unit,
                      .isQuPaths = columns.unit &&
                                   folded(table.header[columns.x]).starts_with("centroid x "),
                      .items = "Rows"};
    const std::vector<double> numbers = readNumbers(table, columns, file);
    std::map<std::pair<std::string, std::string>, std::vector<WrittenCentre>> byImage;
    std::vector<std::size_t> placeless;
    std::vector<std::size_t> others;
    for (std::size_t row = 0; row < table.rows.size(); ++row) {
        const auto text = [&](std::optional<std::size_t> column) {
            return column ? table.rows[row][*column] : std::string();
        };
        const WrittenCentre centre{numbers[2 * row], numbers[2 * row + 1], text(label), row + 1};
        if (text(kind) == "Annotation" || text(kind) == "Tile" || text(kind) == "TMA core")
            others.push_back(centre.number);
        else if (std::isnan(centre.x + centre.y))
            placeless.push_back(centre.number);
        else
            byImage[{text(image), text(stain)}].push_back(centre);
    }
    for (auto& [names, centres] : byImage)
        result.images.push_back({names.first, names.second, std::move(centres)});
    result.noteLeftOut("hold no number for x or y", placeless);
    result.noteLeftOut("are no cells or detections", others);
    return result;
}

} // namespace stainscope
