#pragma once

#include "core/phantom/outline.h"
#include "core/phantom/phantom.h"

#include <cstdint>
#include <vector>

namespace stainscope::phantom {

/// A rounded structure that runs through all sections of a case.
struct Structure {
    enum class Kind { SerousAcinus, MucousAcinus, Duct, Vessel, FatCell };

    Kind kind = Kind::SerousAcinus;
    CasePoint centre;
    double radius = 0;
    /// The long axis is radius × stretch at `angle`, the short one radius ÷ stretch.
    double stretch = 1;
    double angle = 0;
};

/// The anatomy of one case, in case space: lobules of acini and ducts, between fibrous septa that
/// carry vessels and fat. It does not depend on the class.
class Gland {
public:
    explicit Gland(const CaseSpec& spec);

    [[nodiscard]] double side() const { return side_; }
    /// Of the tissue, in mm².
    [[nodiscard]] double area() const { return area_; }
    [[nodiscard]] const std::vector<Outline>& fragments() const { return fragments_; }
    [[nodiscard]] const std::vector<Structure>& structures() const { return structures_; }

    /// The fragment that `point` is in, or else nearest to.
    [[nodiscard]] std::size_t fragmentAt(CasePoint point) const;
    /// Micrometres below the surface; negative on the glass.
    [[nodiscard]] double depth(CasePoint point) const;
    /// Micrometres into a lobule; negative in septa, the capsule and beyond.
    [[nodiscard]] double lobuleDepth(CasePoint point) const;
    /// Micrometres to the nearest structure, up to a few dozen; negative within one.
    [[nodiscard]] double clearance(CasePoint point) const;

private:
    void addDuctsAndVessels(Random& random);
    void packAciniAndFat(Random& random);
    void add(const Structure& structure);
    [[nodiscard]] int bucketIndex(double coordinate) const;

    double side_;
    double area_ = 0;
    std::uint64_t seed_;
    std::vector<Outline> fragments_;
    std::vector<Structure> structures_;
    /// For each square of a grid, the structures near it.
    int bucketsAcross_;
    std::vector<std::vector<std::uint32_t>> buckets_;
};

} // namespace stainscope::phantom
