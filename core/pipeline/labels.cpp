#include "core/base/error.h"
#include "core/io/table.h"
#include "core/io/text.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/spellings.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

using Row = std::vector<std::string>;

class CaseIndex {
public:
    explicit CaseIndex(Project& project) {
        for (Case& entry : project.cases)
            byId_.emplace(folded(entry.id), &entry);
    }

    [[nodiscard]] Case* find(const std::string& id) const {
        const auto found = byId_.find(folded(id));
        return found == byId_.end() ? nullptr : found->second;
    }

private:
    std::map<std::string, Case*> byId_;
};

/// By row: the case that a column names, if any.
std::vector<Case*> casesIn(const TextTable& table, std::size_t column, const CaseIndex& cases) {
    std::vector<Case*> named;
    for (const Row& row : table.rows)
        named.push_back(cases.find(row[column]));
    return named;
}

/// Where IDs are small numbers, row numbers or folds name cases just as well.
std::size_t findIdColumn(const TextTable& table, const CaseIndex& cases, const std::string& file) {
    static const QRegularExpression saysSo(R"(\A(patient|case)[ _-]?(id|no\.?|number)?\z)",
                                           QRegularExpression::CaseInsensitiveOption);
    std::vector<std::size_t> counts;
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        auto named = casesIn(table, column, cases) | std::ranges::to<std::set>();
        named.erase(nullptr);
        counts.push_back(table.header[column].empty() ? 0 : named.size());
        if (counts.back() > 0 && QString::fromStdString(table.header[column]).contains(saysSo))
            return column;
    }
    const std::size_t best = std::ranges::max_element(counts) - counts.begin();
    if (counts[best] == 0)
        throw Error("No column of {} holds the project's case IDs.", file);
    if (cases.find(table.header[best]) != nullptr)
        throw Error("{} needs a header row with a name for every column.", file);
    for (std::size_t other = 0; other < counts.size(); ++other)
        if (2 * counts[other] > counts[best] &&
            casesIn(table, other, cases) != casesIn(table, best, cases))
            throw Error(R"(In {}, both "{}" and "{}" may hold the case IDs. Name the right column )"
                        R"("patient".)",
                        file, table.header[best], table.header[other]);
    return best;
}

std::size_t findLabelColumn(const TextTable& table, std::size_t idColumn, const std::string& wanted,
                            const std::string& file) {
    if (!wanted.empty()) {
        if (const auto column = table.findColumn(wanted))
            return *column;
        throw Error("{} has no column \"{}\". It has {}.", file, wanted, joined(table.header));
    }
    static const std::set<std::string> labelNames{"label", "diagnosis", "class"};
    static const std::set<std::string> otherNames{"", "fold", "split", "site", "batch"};
    std::vector<std::size_t> named;
    std::vector<std::size_t> possible;
    for (std::size_t column = 0; column < table.header.size(); ++column) {
        const std::string name = folded(table.header[column]);
        if (column != idColumn && !otherNames.contains(name))
            (labelNames.contains(name) ? named : possible).push_back(column);
    }
    if (const auto& candidates = named.empty() ? possible : named; candidates.size() == 1)
        return candidates.front();
    throw Error("Say which column of {} holds the labels. It has {}.", file, joined(table.header));
}

void noteList(std::vector<std::string>& notes, std::string_view what,
              const std::vector<std::string>& items) {
    if (!items.empty())
        notes.push_back(std::format("{} ({}): {}.", what, items.size(), joined(items)));
}

} // namespace

std::vector<std::string> applyLabels(Project& project, const std::filesystem::path& tableFile,
                                     const std::string& labelColumn) {
    TextTable table = readTable(tableFile);
    const std::string file = tableFile.string();
    const CaseIndex cases(project);
    const std::size_t ids = findIdColumn(table, cases, file);
    const std::size_t labels = findLabelColumn(table, ids, labelColumn, file);
    for (std::size_t column = 0; column < table.header.size(); ++column)
        if (column != ids)
            unifySpellings(table, column);

    std::map<Case*, const Row*> rowOf;
    std::vector<std::string> unmatched;
    std::vector<std::string> repeated;
    for (const Row& row : table.rows) {
        Case* entry = cases.find(row[ids]);
        if (entry == nullptr) {
            unmatched.push_back(row[ids].empty() ? "(no ID)" : row[ids]);
        } else if (const auto [first, isNew] = rowOf.emplace(entry, &row); !isNew) {
            if (const std::string& label = (*first->second)[labels]; label != row[labels])
                throw Error(R"({} labels case {} both "{}" and "{}".)", file, entry->id, label,
                            row[labels]);
            repeated.push_back(entry->id);
        }
    }

    // Labels of an earlier table may answer another question.
    for (Case& entry : project.cases) {
        entry.label.clear();
        entry.columns.clear();
    }
    for (const auto& [entry, row] : rowOf) {
        entry->label = (*row)[labels];
        for (std::size_t column = 0; column < table.header.size(); ++column)
            if (column != ids && column != labels && !table.header[column].empty())
                entry->columns[table.header[column]] = (*row)[column];
    }

    std::vector<std::string> unlabelled;
    for (const Case& entry : project.cases)
        if (entry.label.empty())
            unlabelled.push_back(entry.id);
    std::vector<std::string> notes;
    noteList(notes, "Rows that match no case", unmatched);
    noteList(notes, "Cases with several rows, of which the first counts", repeated);
    noteList(notes, "Cases without a label", unlabelled);
    return notes;
}

} // namespace stainscope
