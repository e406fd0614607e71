#include "core/pipeline/spellings.h"

#include "core/io/text.h"

#include <algorithm>
#include <map>
#include <set>

namespace stainscope {
namespace {

/// What spreadsheets and statistics programs write for a missing value.
bool isMissing(const std::string& cell) {
    static const std::set<std::string> marks{"", "na", "n/a", "#n/a", "nan", "null", "?"};
    return marks.contains(folded(cell));
}

} // namespace

void unifySpellings(TextTable& table, std::size_t column) {
    std::map<std::string, std::map<std::string, int>> spellings;
    for (auto& row : table.rows) {
        std::string& cell = row[column];
        if (isMissing(cell))
            cell.clear();
        if (cell.ends_with(".0"))
            cell.resize(cell.size() - 2);
        ++spellings[folded(cell)][cell];
    }
    for (auto& row : table.rows)
        row[column] = std::ranges::max_element(spellings[folded(row[column])], {}, [](auto& entry) {
                          return entry.second;
                      })->first;
}

} // namespace stainscope
