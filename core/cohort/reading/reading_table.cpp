#include "core/cohort/reading/reading_table.h"

#include <algorithm>
#include <format>
#include <limits>

namespace stainscope {
namespace {

class ScoreColumns {
public:
    explicit ScoreColumns(std::vector<std::string>& header)
        : header_(header), first_(header.size()) {}

    std::size_t indexOf(const std::string& sheetTitle, const ScoreItem& item) {
        const Column wanted{std::format("{}: {}", sheetTitle, item.name), item};
        const std::size_t index = std::ranges::find(columns_, wanted) - columns_.begin();
        if (index == columns_.size()) {
            columns_.push_back(wanted);
            const auto form = std::ranges::count(columns_, wanted.name, &Column::name);
            header_.push_back(form == 1 ? wanted.name
                                        : std::format("{} (form {})", wanted.name, form));
        }
        return first_ + index;
    }

private:
    struct Column {
        std::string name;
        ScoreItem item;

        bool operator==(const Column&) const = default;
    };

    std::vector<std::string>& header_;
    std::size_t first_;
    std::vector<Column> columns_;
};

} // namespace

ResultTable readingsTable(const std::vector<ReaderRecord>& records) {
    constexpr double empty = std::numeric_limits<double>::quiet_NaN();
    ResultTable table{
        .header = {"case", "reader", "time", "amendment", "condition", "diagnosis", "comment"}};
    ScoreColumns columns(table.header);
    for (const ReaderRecord& record : records) {
        for (int amendment = 0; const Reading& reading : record.readings) {
            auto& row = table.rows.emplace_back();
            row = {record.caseId,
                   reading.reader,
                   reading.time,
                   static_cast<double>(amendment++),
                   describeBlindness(reading),
                   reading.assessment.diagnosis,
                   reading.assessment.comment};
            for (const auto& [sheet, scores] : reading.assessment.sheets) {
                for (const ScoreItem& item : sheet.items) {
                    const std::size_t column = columns.indexOf(sheet.title, item);
                    row.resize(table.header.size(), empty);
                    if (scores.contains(item.name))
                        row[column] = static_cast<double>(scores.at(item.name));
                }
            }
        }
    }
    for (auto& row : table.rows)
        row.resize(table.header.size(), empty);
    return table;
}

} // namespace stainscope
