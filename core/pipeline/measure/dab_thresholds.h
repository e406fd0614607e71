#pragma once

#include "core/cohort/project.h"

#include <map>
#include <string>

namespace stainscope {

/// False for H&E and for the common stains that use no antibody, such as PAS.
bool hasDab(const std::string& stain);

/// The optical density from which DAB counts as positive. Each stain has one for the whole project,
/// so that its cases can be compared.
class DabThresholds {
public:
    [[nodiscard]] double of(const std::string& stain) const;
    /// To the nearest hundredth. Throws an Error outside the range in dab_tally.h.
    void set(const std::string& stain, double threshold);

    /// Those that were set, by stainKey().
    [[nodiscard]] const std::map<std::string, double>& chosen() const { return chosen_; }

    friend bool operator==(const DabThresholds&, const DabThresholds&) = default;

private:
    std::map<std::string, double> chosen_;
};

DabThresholds loadDabThresholds(const Project& project);
/// Those that `changes` does not set stay as they are on disk.
void saveDabThresholds(const Project& project, const DabThresholds& changes);

} // namespace stainscope
