#include "core/pipeline/analysis_cache.h"

#include "core/cohort/cache.h"
#include "core/cohort/model_store.h"
#include "core/io/files.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/pipeline/nucleus_bags.h"
#include "core/pipeline/slide_keys.h"

#include <QDateTime>
#include <QFileInfo>

namespace stainscope {
namespace {

/// Raise it when Analysis changes, or when a model answers differently.
constexpr int analysisMethodVersion = 2;

std::string editsKey(const SlideEdits& edits) {
    std::string key = record::pack(edits.mpp.value_or(0), edits.regions);
    for (const auto& [reference, pairs] : edits.landmarks)
        key += record::pack(reference, pairs);
    return digest(key);
}

} // namespace

struct AnalysisCache::StoredVerdict {
    Verdict verdict;
    CaseMeasures measures;
    std::vector<std::string> fingerprints;
    std::string editsKey;
};

std::string fileStamp(const std::filesystem::path& path) {
    if (path.empty())
        return {};
    const QFileInfo file(path);
    return record::pack(file.size(), file.lastModified().toMSecsSinceEpoch());
}

AnalysisCache::AnalysisCache(Project project, std::string modelName)
    : project_(std::move(project)), modelName_(std::move(modelName)),
      ofNuclei_(nn::usesNuclei(loadModelCard(project_, modelName_).settings.architecture)),
      modelKey_(record::pack(analysisMethodVersion, tissueMethodVersion, alignmentMethodVersion,
                             modelStamp(project_, modelName_), featureIdentity(project_),
                             project_.settings.onlyFloat32, nucleusBagVersion)) {}

std::string AnalysisCache::workKey(const std::string& fingerprint, const SlideEdits& edits) const {
    return editsKey(edits) + (ofNuclei_ ? nucleiStamp(project_, fingerprint) : "");
}

std::string AnalysisCache::analysisKey(const CaseSlides& slides, Folds folds) const {
    std::string key = record::pack(modelKey_, caseKey(project_, slides), folds);
    for (const CaseSlide& slide : slides.slides)
        key += workKey(slide.fingerprint, slide.edits);
    return digest(key);
}

std::optional<Analysis> AnalysisCache::load(const CaseSlides& slides, Folds folds) const {
    auto analysis = CacheEntry(project_, "analyses", analysisKey(slides, folds)).load<Analysis>();
    if (analysis) {
        // The same slides and weights may have been stored under other names.
        analysis->caseId = slides.id;
        analysis->modelName = modelName_;
    }
    return analysis;
}

void AnalysisCache::store(const CaseSlides& slides, Folds folds, const Analysis& analysis) const {
    CacheEntry(project_, "analyses", analysisKey(slides, folds)).store(analysis);
}

std::string AnalysisCache::verdictKey(const Case& entry) const {
    const ProjectSettings& settings = project_.settings;
    std::string key = record::pack(modelKey_, entry.id, settings.patchMpp, settings.minTissueShare,
                                   settings.fallbackMpp.value_or(0));
    for (const SlideEntry& slide : entry.slides)
        key += record::pack(slide.stain, fileStamp(slide.path), fileStamp(slide.features));
    return digest(key);
}

std::optional<AnalysisCache::StoredVerdict> AnalysisCache::loadCurrent(const Case& entry) const {
    const auto stored = CacheEntry(project_, "verdicts", verdictKey(entry)).load<StoredVerdict>();
    if (!stored)
        return std::nullopt;
    std::string edits;
    for (const std::string& fingerprint : stored->fingerprints)
        edits += workKey(fingerprint, loadSlideEdits(project_, fingerprint));
    return edits == stored->editsKey ? stored : std::nullopt;
}

std::optional<Verdict> AnalysisCache::loadVerdict(const Case& entry) const {
    return loadCurrent(entry).transform([](const auto& stored) { return stored.verdict; });
}

std::optional<CaseMeasures> AnalysisCache::loadMeasures(const Case& entry) const {
    return loadCurrent(entry).transform([](const auto& stored) { return stored.measures; });
}

void AnalysisCache::storeVerdict(const CaseSlides& slides, const Explanation& explanation) const {
    StoredVerdict stored{.verdict = {explanation.classes[explanation.predictedClass],
                                     explanation.probabilities[explanation.predictedClass]},
                         .measures = CaseMeasures::of(explanation)};
    for (const CaseSlide& slide : slides.slides) {
        stored.fingerprints.push_back(slide.fingerprint);
        stored.editsKey += workKey(slide.fingerprint, slide.edits);
    }
    CacheEntry(project_, "verdicts", verdictKey(project_.findCase(slides.id))).store(stored);
}

std::optional<Analysis> cachedAnalysis(const Project& project, const CaseSlides& slides,
                                       const std::string& modelName) {
    return AnalysisCache(project, modelName).load(slides, Folds::HeldOut);
}

std::map<std::string, Verdict> cachedVerdicts(const Project& project,
                                              const std::string& modelName) {
    const AnalysisCache cache(project, modelName);
    std::map<std::string, Verdict> verdicts;
    for (const Case& entry : project.cases)
        if (const auto verdict = cache.loadVerdict(entry))
            verdicts.emplace(entry.id, *verdict);
    return verdicts;
}

} // namespace stainscope
