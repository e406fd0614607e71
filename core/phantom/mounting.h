#pragma once

#include "core/phantom/gland.h"
#include "core/phantom/phantom.h"

#include <array>
#include <vector>

namespace stainscope::phantom {

/// How one section lies on its slide: shifted, turned, perhaps mirrored, and gently warped.
/// The first section defines case space.
class Mounting {
public:
    Mounting(const CaseSpec& spec, const Gland& gland, std::size_t section);

    struct Place {
        CasePoint point;
        /// Micrometres below the surface of the tissue; negative on the glass.
        double depth = 0;
    };

    [[nodiscard]] Place toCase(SlidePoint point) const;
    [[nodiscard]] SlidePoint toSlide(CasePoint point, std::size_t fragment) const;
    /// toSlide() without the warp.
    [[nodiscard]] const Affine<CaseSpace, SlideSpace>& rigid(std::size_t fragment) const {
        return fragments_[fragment].toSlide;
    }

private:
    struct Fragment {
        Outline outline;
        Affine<CaseSpace, SlideSpace> toSlide;
        Affine<SlideSpace, CaseSpace> toCase;
    };
    struct Wave {
        CasePoint frequency;
        CasePoint amplitude;
        double phase = 0;
    };

    [[nodiscard]] CasePoint warpAt(CasePoint point) const;

    std::vector<Fragment> fragments_;
    std::array<Wave, 3> waves_;
};

} // namespace stainscope::phantom
