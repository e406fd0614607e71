#include "core/stats/splits.h"

#include "core/stats/draw.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr int testSetsInCohort = 5;

using ClassCounts = std::map<int, double>;

ClassCounts countClasses(const std::vector<SplitPatient>& cohort, const Patients& patients) {
    ClassCounts counts;
    for (const std::size_t patient : patients)
        ++counts[cohort[patient].label];
    return counts;
}

Patients everyone(const std::vector<SplitPatient>& cohort) {
    return std::views::iota(0UZ, cohort.size()) | std::ranges::to<Patients>();
}

Patients without(const Patients& patients, const Patients& leftOut) {
    Patients rest;
    std::ranges::set_difference(patients, leftOut, std::back_inserter(rest));
    return rest;
}

/// Largest first, since they are the hardest to place; equals in a random order, a class at a time
/// so that the parts' sizes stay level too.
std::vector<Patients> groupsInDealingOrder(const std::vector<SplitPatient>& cohort,
                                           const Patients& among, std::uint64_t seed) {
    std::map<std::size_t, Patients> byGroup;
    for (const std::size_t patient : among)
        byGroup[cohort[patient].group].push_back(patient);
    auto groups = byGroup | std::views::values | std::ranges::to<std::vector>();
    std::mt19937_64 engine(seed);
    shuffle(groups, engine);
    std::ranges::stable_sort(groups, std::greater(), [&](const Patients& group) {
        return std::pair(group.size(), cohort[group.front()].label);
    });
    return groups;
}

} // namespace

std::vector<Patients> stratifiedParts(const std::vector<SplitPatient>& cohort,
                                      const Patients& among, int partCount, std::uint64_t seed) {
    const ClassCounts totals = countClasses(cohort, among);
    std::vector<Patients> parts(partCount);
    std::vector<ClassCounts> dealt(partCount);
    for (const Patients& group : groupsInDealingOrder(cohort, among, seed)) {
        const ClassCounts counts = countClasses(cohort, group);
        // How much the squares of a part's class shares would grow, then its size.
        const auto cost = [&](int part) {
            double growth = 0;
            for (const auto& [label, count] : counts)
                growth += dealt[part][label] * count / (totals.at(label) * totals.at(label));
            return std::pair(growth, parts[part].size());
        };
        const int best = std::ranges::min(std::views::iota(0, partCount), {}, cost);
        parts[best].insert(parts[best].end(), group.begin(), group.end());
        for (const auto& [label, count] : counts)
            dealt[best][label] += count;
    }
    for (Patients& part : parts)
        std::ranges::sort(part);
    return parts;
}

Patients drawTestSet(const std::vector<SplitPatient>& cohort, std::uint64_t seed) {
    const Patients all = everyone(cohort);
    const ClassCounts totals = countClasses(cohort, all);
    const auto misfit = [&](const Patients& part) {
        ClassCounts counts = countClasses(cohort, part);
        const std::size_t missingClasses = totals.size() - counts.size();
        double distance = 0;
        for (const auto& [label, total] : totals)
            distance += std::abs(counts[label] / total - 1.0 / testSetsInCohort);
        return std::pair(missingClasses, distance);
    };
    return std::ranges::min(stratifiedParts(cohort, all, testSetsInCohort, seed), {}, misfit);
}

std::vector<Split> splitsAround(const std::vector<SplitPatient>& cohort, const Patients& test,
                                int partCount, std::uint64_t seed) {
    const Patients rest = without(everyone(cohort), test);
    std::vector<Split> splits;
    for (const Patients& validation : stratifiedParts(cohort, rest, partCount, seed))
        splits.push_back({without(rest, validation), validation, test});
    return splits;
}

} // namespace stainscope
