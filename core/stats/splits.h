#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace stainscope {

struct SplitPatient {
    int label = 0;
    /// Patients of one group stay on one side of every split. Without groups, each has its own.
    std::size_t group = 0;
};

/// Here and below, patients are known by rising indices into the cohort.
using Patients = std::vector<std::size_t>;

/// Cuts `among` into `partCount` parts with classes as even as the groups allow. The same seed
/// gives the same parts with every standard library.
std::vector<Patients> stratifiedParts(const std::vector<SplitPatient>& cohort,
                                      const Patients& among, int partCount, std::uint64_t seed);

/// A stratified fifth of the cohort.
Patients drawTestSet(const std::vector<SplitPatient>& cohort, std::uint64_t seed);

/// What one network learns from, is chosen on and is judged by. Every patient is in exactly one.
struct Split {
    Patients training;
    Patients validation;
    Patients test;
};

/// Cuts those outside `test` into `partCount` parts, of which each is the validation set once.
std::vector<Split> splitsAround(const std::vector<SplitPatient>& cohort, const Patients& test,
                                int partCount, std::uint64_t seed);

} // namespace stainscope
