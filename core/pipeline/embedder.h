#pragma once

#include "core/base/progress.h"
#include "core/nn/case_features.h"
#include "core/nn/encoders/encoder.h"
#include "core/pipeline/case_slides.h"

#include <memory>
#include <string>
#include <vector>

namespace stainscope {

/// How a job runs on this machine. It changes no result.
struct Runtime {
    nn::Device device;
    std::string hubToken;
};

/// Which patch of which slide each node of a case is.
struct CasePatches {
    struct Place {
        std::size_t slide = 0;
        std::size_t patch = 0;
    };

    /// In the order of CaseSlides::slides; empty for a slide without tissue.
    std::vector<PatchGrid> grids;

    [[nodiscard]] std::size_t firstNode(std::size_t slide) const;
    [[nodiscard]] std::size_t nodeCount() const { return firstNode(grids.size()); }
    [[nodiscard]] Place placeOf(std::size_t node) const;
};

struct EmbeddedCase {
    CaseSlides slides;
    CasePatches patches;
    /// One element a slide, like `patches.grids`.
    nn::CaseFeatures features;
    /// Slides without tissue, damaged patches, doubtful alignments.
    std::vector<std::string> warnings;
};

/// Equal for projects whose features can be compared: see encoderIdentity(). Holds no path.
std::string featureIdentity(const Project& project);

/// Gives cases their features: from the cache, or else from the encoder, loaded at first need.
class Embedder {
public:
    Embedder(Project project, Runtime runtime);

    /// Throws an Error if a slide does not open or has no µm/px, or if no slide has tissue.
    EmbeddedCase embed(const std::string& caseId, const Progress& progress = {});
    EmbeddedCase embed(CaseSlides opened, const Progress& progress = {});

private:
    Project project_;
    Runtime runtime_;
    std::unique_ptr<nn::Encoder> encoder_;
};

} // namespace stainscope
