#pragma once

#include "core/nn/explanation.h"
#include "core/pipeline/embedder.h"

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

struct ModelCard;

/// One model's explained verdict on one case.
struct Analysis {
    std::string caseId;
    std::string modelName;
    /// For a model of nuclei, the square around each of them.
    CasePatches patches;
    Explanation explanation;
    std::vector<std::string> warnings;
    /// The model was trained on the phantom.
    bool synthetic = false;
    /// Some of the folds that answered had learnt from the case, or were chosen on it.
    bool seenInTraining = false;
};

/// Which folds of a model answer for a case of its own cohort.
enum class Folds {
    /// Those that never saw the case, which for a new case is all of them. If there are none,
    /// all answer, and the Analysis says so.
    HeldOut,
    All,
};

/// Runs one of a project's models. Use it from one thread at a time.
class Analyser {
public:
    /// Throws an Error if the model was made for another encoder or scale.
    Analyser(const Project& project, const std::string& modelName, const Runtime& runtime);
    ~Analyser();

    [[nodiscard]] const ModelCard& card() const;

    /// Whether some fold never saw the case. Quick.
    [[nodiscard]] bool isHeldOut(const std::string& caseId) const;

    /// Computes whatever is missing, and caches the result.
    Analysis analyse(const std::string& caseId, const Progress& progress = {},
                     Folds folds = Folds::HeldOut);

    /// The same for the nuclei within `regions` of one slide, as a bag of their own. Not cached.
    /// Throws an Error unless the model is one of nuclei and the regions hold some.
    Analysis analyseRegion(const std::string& caseId, std::size_t slide,
                           const std::vector<std::vector<SlidePoint>>& regions,
                           const Progress& progress = {});

    /// The verdict alone, which is quicker: `explanation` has only classes and probabilities.
    Analysis predict(const std::string& caseId, const Progress& progress = {});

    /// The probabilities by class if the case had none of `leftOutNodes`.
    std::vector<float> whatIf(const std::string& caseId,
                              const std::vector<std::size_t>& leftOutNodes,
                              const Progress& progress = {});

private:
    struct State;
    std::unique_ptr<State> state_;
};

/// Quick. Empty if the case was not analysed as its slides, edits and the model are now.
std::optional<Analysis> cachedAnalysis(const Project& project, const CaseSlides& slides,
                                       const std::string& modelName);

struct Verdict {
    std::string predictedClass;
    double probability = 0;
};

/// The cached verdicts by case, for a worklist. Opens no slide.
std::map<std::string, Verdict> cachedVerdicts(const Project& project, const std::string& modelName);

/// The nodes whose features are nearest to `node`'s, nearest first, without `node`.
std::vector<std::size_t> similarPatches(const nn::CaseFeatures& features, std::size_t node,
                                        std::size_t count);

} // namespace stainscope
