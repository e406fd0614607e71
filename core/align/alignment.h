#pragma once

#include "core/base/geometry.h"

#include <memory>
#include <string>
#include <string_view>

namespace stainscope {

/// Where one slide's tissue lies in its case. Immutable and cheap to copy.
///
/// toCase() and toSlide() undo each other. The exception is the glass between fragments that moved
/// separately, where both jump from one fragment's transform to the other's.
class Alignment {
public:
    /// A slide left where it lies on the glass: the reference, or one that is not aligned yet.
    explicit Alignment(double mpp = 1);
    explicit Alignment(const Affine<SlideSpace, CaseSpace>& toCase);

    [[nodiscard]] CasePoint toCase(SlidePoint point) const;
    [[nodiscard]] SlidePoint toSlide(CasePoint point) const;

    /// The rotation, mirroring and shift, at the slide's true scale, that follow the alignment at
    /// `centre`. Panes use it so that they never warp tissue. It changes continuously with
    /// `centre`, also between fragments and far from the tissue.
    [[nodiscard]] Affine<SlideSpace, CaseSpace> rigidNear(CasePoint centre) const;

    /// How far apart matching structures typically remain.
    [[nodiscard]] double errorMicrons() const;
    /// Why the result should not be trusted. Empty if it can be.
    [[nodiscard]] const std::string& doubt() const;

    [[nodiscard]] std::string toBytes() const;
    /// Throws an Error if the bytes are damaged.
    static Alignment fromBytes(std::string_view bytes);

    struct Mapping;
    explicit Alignment(std::shared_ptr<const Mapping> mapping);

private:
    std::shared_ptr<const Mapping> mapping_;
};

} // namespace stainscope
