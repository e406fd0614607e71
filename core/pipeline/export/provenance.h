#pragma once

#include "core/cohort/model_store.h"
#include "core/cohort/pseudonyms.h"
#include "core/pipeline/case_slides.h"

#include <optional>
#include <string>

namespace stainscope {

/// What it takes to get a report's results again. It holds no path.
struct Provenance {
    struct Model {
        std::string name;
        /// See modelStamp().
        std::string checksum;
        ModelCard card;
    };

    std::string version;
    /// ISO 8601.
    std::string date;
    Naming naming = Naming::Pseudonyms;
    double minTissueShare = 0;
    std::optional<Model> model;
};

/// `modelName` may be empty.
Provenance provenanceOf(const Project& project, const std::string& modelName,
                        const Anonymiser& anonymiser);

/// Whether the phantom made any of the slides.
bool isSynthetic(const CaseSlides& slides);

} // namespace stainscope
