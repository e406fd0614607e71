#pragma once

#include "core/nn/encoders/recipe.h"

#include <optional>
#include <span>
#include <string_view>

namespace stainscope::nn {

/// A pretrained encoder that is known by a short name.
struct CatalogueEntry {
    std::string_view name;
    std::string_view title;
    /// On Hugging Face.
    std::string_view repository;
    std::string_view licence;
    bool commercialUse = false;
    bool gated = false;
    /// The authors of timm's models state it in their model cards more than in `config.json`.
    /// Empty for those of transformers, whose files say it all.
    std::optional<Recipe> recipe;
};

/// The default comes first.
std::span<const CatalogueEntry> encoderCatalogue();

/// By name or repository, in any letter case. Null if there is none.
const CatalogueEntry* findInCatalogue(std::string_view name);

} // namespace stainscope::nn
