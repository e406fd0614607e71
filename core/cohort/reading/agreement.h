#pragma once

#include "core/cohort/reading/reading.h"
#include "core/io/table.h"
#include "core/stats/kappa.h"

#include <cstddef>
#include <map>
#include <string>
#include <vector>

namespace stainscope {

/// One reader's diagnoses under one condition, against a model's verdicts. Each case is in it once.
struct Agreement {
    struct Pair {
        std::string caseId;
        /// Indices into `categories`.
        std::size_t read = 0;
        std::size_t predicted = 0;
    };

    std::string reader;
    /// As describeBlindness() has it.
    std::string condition;
    /// The model's classes, then the reader's other diagnoses.
    std::vector<std::string> categories;
    std::vector<Pair> pairs;

    /// By diagnosis, then by verdict.
    [[nodiscard]] std::vector<std::vector<std::size_t>> counts() const;
    [[nodiscard]] Kappa kappa() const { return cohensKappa(counts()); }
};

/// By reader, the blind readings first. A reading that was amended after the model was shown counts
/// twice: the original among the blind, and the last amendment among the rest. Cases that
/// `verdicts` lacks are left out.
std::vector<Agreement> compareReadings(const std::vector<ReaderRecord>& records,
                                       const std::vector<std::string>& classes,
                                       const std::map<std::string, std::string>& verdicts);

/// "Kappa 0.60 (95% interval 0.17 to 0.84). Agreed on 16 of 20."
std::string describeKappa(const Kappa& kappa);

/// A row for each diagnosis, and a column for each verdict.
ResultTable countsTable(const Agreement& agreement);

} // namespace stainscope
