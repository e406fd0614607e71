#pragma once

#include "core/cohort/naming.h"
#include "core/cohort/project.h"
#include "core/io/table.h"

#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace stainscope {

/// All that leaves a project passes through this. With real IDs it changes nothing. Cheap to copy,
/// and safe on any thread.
class Anonymiser {
public:
    /// Reads the project's key, or makes it at first need. Throws an Error if it can do neither.
    explicit Anonymiser(const Project& project, Naming naming = Naming::Pseudonyms);

    [[nodiscard]] Naming naming() const { return state_ ? Naming::Pseudonyms : Naming::RealIds; }

    /// Such as `PS-7K3M-Q9XD`: the same every time, and not to be had from the ID without the key.
    [[nodiscard]] std::string caseName(const std::string& caseId) const;

    /// One file's name for the case: `PS-7K3M-Q9XD` and then `rest`, scrubbed, such as `_CD3.h5`.
    [[nodiscard]] std::string fileName(const std::string& caseId, std::string_view rest) const;

    /// For notes, names and warnings. The IDs of all the project's cases become pseudonyms. Paths,
    /// the names of its files and folders, and personal details from its label table are removed.
    [[nodiscard]] std::string scrubbed(std::string_view text) const;

    /// Cells under the header `case` become pseudonyms, and other text is scrubbed. The rows are
    /// sorted by pseudonym, since their order would give the IDs away.
    [[nodiscard]] ResultTable scrubbed(ResultTable table) const;

private:
    struct State;
    std::shared_ptr<const State> state_;
};

/// The ID behind a pseudonym, however that is cased or punctuated.
std::optional<std::string> caseOfPseudonym(const Project& project, std::string_view name);

} // namespace stainscope
