#include "core/pipeline/verdict_checks.h"

#include "core/base/error.h"
#include "core/io/text.h"
#include "core/pipeline/feature_range.h"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

/// Tools that cut whole pixels at "20×" differ by this much.
constexpr double scaleTolerance = 0.02;

void warnAboutStains(const ModelCard& card, const nn::CaseFeatures& features,
                     std::vector<std::string>& warnings) {
    const auto trainedOn = stainsSeenInTraining(card.featureRange);
    std::set<std::string> present;
    std::set<std::string> unknown;
    for (const nn::SlideFeatures& slide : features.slides)
        if (!slide.values.empty())
            (trainedOn.contains(slide.stain) ? present : unknown).insert(slide.stain);

    std::vector<std::string> missing;
    std::ranges::set_difference(usualStains(card.featureRange), present,
                                std::back_inserter(missing));
    if (!missing.empty())
        warnings.push_back(
            std::format("The case lacks {}, which most training cases had.", joined(missing)));
    if (!unknown.empty() && !trainedOn.empty())
        warnings.push_back(std::format("The model was not trained on {}.", joined(unknown)));
}

} // namespace

void requireModelFits(const Project& project, const std::string& modelName, const ModelCard& card) {
    if (nn::usesNuclei(card.settings.architecture))
        return;
    const std::string file = modelPath(project, modelName).string();
    if (const std::string encoder = featureIdentity(project); encoder != card.encoder)
        throw Error("The model {} was made for the encoder {}, but this project uses {}.", file,
                    card.encoder, encoder);
    if (!(std::abs(card.patchMpp / project.settings.patchMpp - 1) <= scaleTolerance))
        throw Error("The model {} was made for patches at {:g} µm/px, but this project cuts them "
                    "at {:g}.",
                    file, card.patchMpp, project.settings.patchMpp);
}

void requireModelFits(const CaseSlides& slides, const std::string& modelName,
                      const ModelCard& card) {
    for (const CaseSlide& slide : slides.slides)
        if (card.synthetic && slide.problem.empty() &&
            !(slide.slide && slide.slide->info().synthetic))
            throw Error("The model \"{}\" was trained on synthetic slides, so it gives no verdict "
                        "on {}. Train a model on real cases.",
                        modelName, slide.entry.file().string());
}

std::vector<int> heldOutFolds(const ModelCard& card, const CaseSlides& slides) {
    const auto sharedSlides = [&](const CohortMember& member) {
        return std::ranges::count_if(slides.slides, [&](const CaseSlide& slide) {
            return std::ranges::contains(member.fingerprints, slide.fingerprint);
        });
    };
    // Patients can share the features of a blank slide, so a full match rules out partial ones.
    const auto all = std::ssize(slides.slides);
    const auto enough = std::ranges::contains(card.cohort, all, sharedSlides) ? all : 1;

    auto folds = std::views::iota(0, card.foldCount) | std::ranges::to<std::vector>();
    for (const CohortMember& member : card.cohort)
        if (sharedSlides(member) >= enough)
            std::erase_if(
                folds, [&](int fold) { return !std::ranges::contains(member.heldOutFolds, fold); });
    return folds;
}

std::vector<std::string> verdictWarnings(const ModelCard& card, const EmbeddedCase& embedded) {
    std::vector<std::string> warnings = embedded.warnings;
    const bool ofNuclei = embedded.features.nucleusSide > 0;
    warnAboutStains(card, embedded.features, warnings);
    if (const std::size_t patches = embedded.patches.nodeCount();
        hasLittleTissue(card.featureRange, patches))
        warnings.push_back(std::format("The case has little tissue: {} {}.", patches,
                                       ofNuclei ? "nuclei" : "patches"));
    if (const auto stains = stainsFarFromTraining(card.featureRange, embedded.features);
        !stains.empty())
        warnings.push_back(
            std::format("The {} of {} are far from the training data, so the verdict may not hold.",
                        ofNuclei ? "colours" : "features", joined(stains)));
    if (card.imported)
        warnings.emplace_back(
            "The model's checkpoint states no encoder or scale. The verdict holds "
            "only if it was trained with this project's.");
    return warnings;
}

} // namespace stainscope
