#include "core/cohort/reading/agreement.h"

#include "core/io/text.h"

#include <algorithm>
#include <cmath>
#include <format>
#include <ranges>
#include <tuple>

namespace stainscope {
namespace {

std::size_t categoryOf(const std::string& name, std::vector<std::string>& categories) {
    const auto key = [](const std::string& text) { return folded(trimmed(text)); };
    auto found = std::ranges::find(categories, name);
    if (found == categories.end())
        found = std::ranges::find(categories, key(name), key);
    const auto index = static_cast<std::size_t>(found - categories.begin());
    if (index == categories.size())
        categories.push_back(name);
    return index;
}

} // namespace

std::vector<std::vector<std::size_t>> Agreement::counts() const {
    std::vector table(categories.size(), std::vector<std::size_t>(categories.size()));
    for (const Pair& pair : pairs)
        ++table[pair.read][pair.predicted];
    return table;
}

std::vector<Agreement> compareReadings(const std::vector<ReaderRecord>& records,
                                       const std::vector<std::string>& classes,
                                       const std::map<std::string, std::string>& verdicts) {
    std::map<std::tuple<std::string, bool, bool>, Agreement> groups;
    const auto add = [&](const std::string& caseId, const Reading& reading) {
        const std::tuple key(folded(trimmed(reading.reader)), !reading.blind,
                             reading.blind && reading.sawLabel);
        Agreement& group =
            groups.try_emplace(key, reading.reader, describeBlindness(reading), classes)
                .first->second;
        group.pairs.push_back({caseId, categoryOf(reading.assessment.diagnosis, group.categories),
                               categoryOf(verdicts.at(caseId), group.categories)});
    };
    for (const ReaderRecord& record : records) {
        if (record.readings.empty() || !verdicts.contains(record.caseId))
            continue;
        if (const Reading* blind = record.blindReading())
            add(record.caseId, *blind);
        if (!record.readings.back().blind)
            add(record.caseId, record.readings.back());
    }
    return groups | std::views::values | std::ranges::to<std::vector>();
}

std::string describeKappa(const Kappa& kappa) {
    const std::string agreed = std::format("Agreed on {} of {}.", kappa.agreed, kappa.count);
    if (std::isnan(kappa.value))
        return "No kappa, as all answers are the same. " + agreed;
    return std::format("Kappa {:.2f} (95% interval {:.2f} to {:.2f}). {}", kappa.value, kappa.low,
                       kappa.high, agreed);
}

ResultTable countsTable(const Agreement& agreement) {
    ResultTable table{.header = {"reader \\ model"}};
    table.header.append_range(agreement.categories);
    for (const auto& [name, counts] : std::views::zip(agreement.categories, agreement.counts())) {
        auto& row = table.rows.emplace_back(1, name);
        for (const std::size_t count : counts)
            row.emplace_back(static_cast<double>(count));
    }
    return table;
}

} // namespace stainscope
