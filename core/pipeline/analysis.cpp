#include "core/pipeline/analysis.h"

#include "core/base/error.h"
#include "core/cohort/model_store.h"
#include "core/cohort/stain_names.h"
#include "core/io/text.h"
#include "core/nn/ensemble.h"
#include "core/pipeline/analysis_cache.h"
#include "core/pipeline/feature_range.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/pipeline/nucleus_bags.h"
#include "core/pipeline/verdict_checks.h"

#include <algorithm>

namespace stainscope {
namespace {

nn::CaseFeatures without(const nn::CaseFeatures& features, const std::vector<bool>& isLeftOut) {
    nn::CaseFeatures rest{.width = features.width,
                          .patchMicrons = features.patchMicrons,
                          .nucleusSide = features.nucleusSide};
    const std::size_t patchBytes = 3UZ * features.nucleusSide * features.nucleusSide;
    std::size_t node = 0;
    for (const nn::SlideFeatures& slide : features.slides) {
        nn::SlideFeatures& kept = rest.slides.emplace_back(slide.stain);
        for (std::size_t patch = 0; patch < slide.onGlass.size(); ++patch) {
            if (isLeftOut[node++])
                continue;
            kept.values.append_range(
                std::span(slide.values).subspan(patch * features.width, features.width));
            kept.pixels.append_range(
                std::span(slide.pixels).subspan(patch * patchBytes, patchBytes));
            kept.onGlass.push_back(slide.onGlass[patch]);
            if (!slide.inCase.empty())
                kept.inCase.push_back(slide.inCase[patch]);
        }
    }
    return rest;
}

/// The model may come from a lab that spells a stain differently.
void adoptSpellings(const ModelCard& card, nn::CaseFeatures& features) {
    for (const std::string& stain : stainsSeenInTraining(card.featureRange))
        for (nn::SlideFeatures& slide : features.slides)
            if (stainKey(slide.stain) == stainKey(stain))
                slide.stain = stain;
}

} // namespace

struct Analyser::State {
    Project project;
    std::string modelName;
    ModelCard card;
    nn::Device device;
    Embedder embedder;
    AnalysisCache cache;
    std::unique_ptr<nn::Ensemble> loadedEnsemble;

    /// Loaded at first need, which a cached answer never has.
    nn::Ensemble& ensemble() {
        if (!loadedEnsemble)
            loadedEnsemble = std::make_unique<nn::Ensemble>(
                nn::EnsembleWeights{card.settings, card.task, loadModel(project, modelName).folds},
                device);
        return *loadedEnsemble;
    }

    [[nodiscard]] CaseSlides open(const std::string& caseId) const {
        CaseSlides slides = openCase(project, caseId);
        requireModelFits(slides, modelName, card);
        return slides;
    }

    [[nodiscard]] bool ofNuclei() const { return nn::usesNuclei(card.settings.architecture); }

    /// The cache files an answer under the nuclei as they are then, so one that was begun on others
    /// must not reach it.
    [[nodiscard]] std::string stampOfNuclei(const CaseSlides& slides) const {
        std::string stamp;
        for (const CaseSlide& slide : slides.slides)
            stamp += ofNuclei() ? nucleiStamp(project, slide.fingerprint) : "";
        return stamp;
    }

    /// A model of nuclei pools all alike, so those of a strange stain would only mislead it.
    [[nodiscard]] bool knowsStain(const std::string& stain) const {
        return card.task.stains.empty() ||
               std::ranges::contains(card.task.stains, stainKey(stain), stainKey);
    }

    [[noreturn]] void refuseStains(const std::vector<std::string>& stains) const {
        throw Error("The model \"{}\" knows the nuclei of {}, so it gives no verdict on {}.",
                    modelName, joined(card.task.stains), joined(stains));
    }

    [[nodiscard]] EmbeddedCase bagOf(CaseSlides slides, const Progress& progress) const {
        std::vector<std::string> strange;
        for (const CaseSlide& slide : slides.slides)
            if (!knowsStain(slide.entry.stain))
                strange.push_back(slide.entry.stain);
        if (strange.size() == slides.slides.size())
            refuseStains(strange);
        EmbeddedCase bag = bagOfCase(project, std::move(slides), card.settings.nuclei, progress,
                                     [&](const std::string& stain) { return knowsStain(stain); });
        if (!strange.empty())
            bag.warnings.push_back(
                std::format("Left out, as the model was not trained on it: {}.", joined(strange)));
        return bag;
    }

    EmbeddedCase embed(CaseSlides slides, const Progress& progress) {
        EmbeddedCase embedded = ofNuclei() ? bagOf(std::move(slides), progress)
                                           : embedder.embed(std::move(slides), progress);
        if (embedded.features.width != card.task.featureWidth)
            throw Error("The model {} takes {} features a patch, but case {} has {}. It was made "
                        "for another encoder.",
                        modelPath(project, modelName).string(), card.task.featureWidth,
                        embedded.slides.id, embedded.features.width);
        adoptSpellings(card, embedded.features);
        return embedded;
    }

    /// All of an Analysis but its explanation.
    [[nodiscard]] Analysis describe(const EmbeddedCase& embedded, Folds folds) const {
        const auto unseenBy = std::ssize(heldOutFolds(card, embedded.slides));
        Analysis analysis{.caseId = embedded.slides.id,
                          .modelName = modelName,
                          .patches = embedded.patches,
                          .warnings = verdictWarnings(card, embedded),
                          .synthetic = card.synthetic,
                          .seenInTraining =
                              folds == Folds::HeldOut ? unseenBy == 0 : unseenBy < card.foldCount};
        if (analysis.seenInTraining)
            analysis.warnings.insert(analysis.warnings.begin(),
                                     "This case was in the model's training set, so the verdict is "
                                     "no test of the model.");
        return analysis;
    }
};

Analyser::Analyser(const Project& project, const std::string& modelName, const Runtime& runtime)
    : state_(std::make_unique<State>(project, modelName, loadModelCard(project, modelName),
                                     runtime.device, Embedder(project, runtime),
                                     AnalysisCache(project, modelName))) {
    requireModelFits(project, modelName, state_->card);
}

Analyser::~Analyser() = default;

const ModelCard& Analyser::card() const {
    return state_->card;
}

bool Analyser::isHeldOut(const std::string& caseId) const {
    return !heldOutFolds(state_->card, openCase(state_->project, caseId)).empty();
}

Analysis Analyser::analyse(const std::string& caseId, const Progress& progress, Folds folds) {
    const CaseSlides slides = state_->open(caseId);
    const std::string stamp = state_->stampOfNuclei(slides);
    auto analysis = state_->cache.load(slides, folds);
    if (!analysis) {
        const EmbeddedCase embedded = state_->embed(slides, progress.slice(0, 0.85));
        progress.report(0.85, "Running the model");
        analysis = state_->describe(embedded, folds);
        analysis->explanation = state_->ensemble().explain(
            embedded.features,
            folds == Folds::HeldOut ? heldOutFolds(state_->card, slides) : std::vector<int>(),
            progress.slice(0.85, 1));
        if (state_->stampOfNuclei(slides) != stamp)
            return analyse(caseId, progress, folds);
        state_->cache.store(slides, folds, *analysis);
    }
    if (folds == Folds::HeldOut)
        state_->cache.storeVerdict(slides, analysis->explanation);
    return *std::move(analysis);
}

Analysis Analyser::analyseRegion(const std::string& caseId, std::size_t slide,
                                 const std::vector<std::vector<SlidePoint>>& regions,
                                 const Progress& progress) {
    if (!state_->ofNuclei())
        throw Error("The model \"{}\" does not look at nuclei.", state_->modelName);
    const CaseSlides slides = state_->open(caseId);
    if (const std::string& stain = slides.slides.at(slide).entry.stain; !state_->knowsStain(stain))
        state_->refuseStains({stain});
    EmbeddedCase bag = bagOfRegions(state_->project, slides, slide, regions,
                                    state_->card.settings.nuclei, progress.slice(0, 0.7));
    adoptSpellings(state_->card, bag.features);
    progress.report(0.7, "Running the model");
    Analysis analysis = state_->describe(bag, Folds::HeldOut);
    analysis.explanation = state_->ensemble().explain(
        bag.features, heldOutFolds(state_->card, slides), progress.slice(0.7, 1));
    return analysis;
}

Analysis Analyser::predict(const std::string& caseId, const Progress& progress) {
    const CaseSlides slides = state_->open(caseId);
    const std::string stamp = state_->stampOfNuclei(slides);
    const EmbeddedCase embedded = state_->embed(slides, progress.slice(0, 0.9));
    Analysis analysis = state_->describe(embedded, Folds::HeldOut);
    Explanation& verdict = analysis.explanation;
    verdict.classes = state_->card.task.classes;
    verdict.probabilities =
        state_->ensemble()
            .predict(embedded.features, heldOutFolds(state_->card, embedded.slides),
                     progress.slice(0.9, 1))
            .probabilities;
    verdict.predictedClass = static_cast<int>(std::ranges::max_element(verdict.probabilities) -
                                              verdict.probabilities.begin());
    if (state_->stampOfNuclei(slides) != stamp)
        return predict(caseId, progress);
    state_->cache.storeVerdict(embedded.slides, verdict);
    return analysis;
}

std::vector<float> Analyser::whatIf(const std::string& caseId,
                                    const std::vector<std::size_t>& leftOutNodes,
                                    const Progress& progress) {
    const EmbeddedCase embedded = state_->embed(state_->open(caseId), progress.slice(0, 0.2));
    std::vector<bool> isLeftOut(embedded.patches.nodeCount());
    for (const std::size_t node : leftOutNodes)
        isLeftOut.at(node) = true;
    if (!std::ranges::contains(isLeftOut, false))
        throw Error("That leaves out every patch, so there is nothing to judge.");
    return state_->ensemble()
        .predict(without(embedded.features, isLeftOut), heldOutFolds(state_->card, embedded.slides),
                 progress.slice(0.2, 1))
        .probabilities;
}

} // namespace stainscope
