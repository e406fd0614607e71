#pragma once

#include "core/cohort/reading/agreement.h"
#include "core/pipeline/embedder.h"

#include <string>
#include <vector>

namespace stainscope {

/// How the readers of a project agree with one model.
struct ReaderAgreement {
    std::vector<Agreement> groups;
    /// Read, but left out because every fold of the model saw them.
    std::vector<std::string> notHeldOut;
    /// The ID and the cause, for each read case on which the model gave no verdict.
    std::vector<std::string> failures;
    bool synthetic = false;

    /// Sentences on what was left out, which name no case. May be empty.
    [[nodiscard]] std::string caveats() const;
};

/// Against held-out verdicts alone. Those of read cases that are not cached are worked out.
ReaderAgreement measureReaderAgreement(const Project& project, const std::string& modelName,
                                       const std::vector<ReaderRecord>& records,
                                       const Runtime& runtime, const Progress& progress = {});

} // namespace stainscope
