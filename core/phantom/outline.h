#pragma once

#include "core/base/geometry.h"
#include "core/phantom/random.h"

#include <array>
#include <cstdint>

namespace stainscope::phantom {

/// The irregular edge of one fragment of tissue.
class Outline {
public:
    /// The tissue stays within about `reach` of `centre`.
    Outline(CasePoint centre, double reach, Random& random);

    [[nodiscard]] CasePoint centre() const { return centre_; }
    /// Roughly the distance to the edge; negative on the glass.
    [[nodiscard]] double depth(CasePoint point) const;

private:
    CasePoint centre_;
    std::uint64_t seed_;
    /// By angle. The last repeats the first.
    std::array<double, 257> radii_{};
};

} // namespace stainscope::phantom
