#pragma once

#include "core/phantom/gland.h"
#include "core/phantom/infiltrate.h"

#include <string>
#include <vector>

namespace stainscope::phantom {

/// Optical densities.
struct Ink {
    double haematoxylin = 0;
    /// Eosin or DAB.
    double second = 0;
};

/// An ellipse of ink that covers what lies below it. All of a section is painted with these.
struct Blob {
    CasePoint centre;
    double length = 0;
    double width = 0;
    double angle = 0;
    Ink ink;
    /// How strongly fine noise modulates the ink: chromatin, granules.
    double grain = 0;
    /// How far the edge strays from the ellipse.
    double raggedness = 0.1;
};

struct Histology {
    /// The matrix between the blobs.
    Ink ground;
    /// From the bottom up.
    std::vector<Blob> blobs;
};

/// Throws an Error that lists the stains that drawSection() knows.
void requireKnownStain(const std::string& stain);

/// The fibres, cells and nuclei of one section. They are its own, though the structures that they
/// make up are the gland's.
Histology drawSection(const Gland& gland, const Infiltrate& infiltrate, const std::string& stain,
                      Random& random);

} // namespace stainscope::phantom
