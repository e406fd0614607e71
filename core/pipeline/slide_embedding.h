#pragma once

#include "core/pipeline/embedder.h"

#include <memory>

// One slide by itself, so that many machines can share the slides of a case. The cache entries are
// those of an Embedder, to which only the alignment is then left.
namespace stainscope {

/// Finds the tissue and encodes its patches, unless the cache has them. A slide without tissue, or
/// with imported features, is no failure. Throws an Error as Embedder::embed() does for a slide.
void embedSlide(const Project& project, const SlideEntry& slide, const Runtime& runtime,
                const Progress& progress = {});

/// Whether embedSlide() has nothing left to do. It opens the slide and reads the cache, but
/// computes nothing and loads no encoder. False for a slide that cannot be embedded.
bool isSlideEmbedded(const Project& project, const SlideEntry& slide);

/// In the precision that the project asks for.
std::unique_ptr<nn::Encoder> loadProjectEncoder(const Project& project, const Runtime& runtime,
                                                const Progress& progress);

} // namespace stainscope
