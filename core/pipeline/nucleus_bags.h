#pragma once

#include "core/nn/settings.h"
#include "core/pipeline/embedder.h"
#include "core/tissue/nucleus.h"

#include <functional>
#include <span>
#include <string>

// What a model of nuclei sees of a case. Where a slide has more nuclei than its share of
// NucleusSettings::maxPerCase, square fields are drawn from all over its tissue until it has that
// many. Both functions throw an EmptyCase if there is no nucleus.
namespace stainscope {

/// Raise it when the same nuclei give another bag.
constexpr int nucleusBagVersion = 1;

/// Of the slides whose stain is wanted, or of all. Only the fields that it takes are searched for
/// nuclei. Cached.
EmbeddedCase bagOfCase(const Project& project, CaseSlides slides,
                       const nn::NucleusSettings& settings, const Progress& progress = {},
                       const std::function<bool(const std::string& stain)>& isWanted = {});

EmbeddedCase bagOfRegions(const Project& project, CaseSlides slides, std::size_t slide,
                          std::span<const SlideOutline> regions,
                          const nn::NucleusSettings& settings, const Progress& progress = {});

} // namespace stainscope
