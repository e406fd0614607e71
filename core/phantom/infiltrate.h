#pragma once

#include "core/phantom/gland.h"
#include "core/phantom/phantom.h"

#include <string>
#include <vector>

namespace stainscope::phantom {

struct ImmuneCell {
    enum class Kind { T, B, Plasma, Dendritic };

    Kind kind = Kind::T;
    CasePoint centre;
};

/// The immune cells of one section. The number of each kind does not depend on the class.
struct Infiltrate {
    /// Where they gather, and have displaced the acini.
    std::vector<Focus> clusters;
    std::vector<ImmuneCell> cells;
};

/// The foci that make a case positive; none for a negative one.
std::vector<Focus> plantedFoci(const CaseSpec& spec, const Gland& gland);

Infiltrate infiltrateOf(const CaseSpec& spec, const Gland& gland, std::size_t section);

} // namespace stainscope::phantom
