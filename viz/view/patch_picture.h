#pragma once

#include "core/pipeline/case_slides.h"
#include "core/pipeline/embedder.h"

#include <QImage>

#include <cstddef>

// These wait for the slide's file, so the window calls them on a worker thread. The picture is
// `side` pixels square, in display colours, and null if the slide has no pixels. Damage is hatched.
namespace stainscope {

/// Exactly a node's patch, turned by quarters and mirrored to lie as nearly as it can the way the
/// reference slide does.
QImage patchPicture(const CaseSlides& slides, const CasePatches& patches, std::size_t node,
                    int side);

/// The same place on another `slide`, at the same scale and the same way up as patchPicture().
QImage samePlacePicture(const CaseSlides& slides, const CasePatches& patches, std::size_t node,
                        std::size_t slide, int side);

} // namespace stainscope
