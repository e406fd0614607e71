#pragma once

#include "core/pipeline/analysis.h"
#include "core/pipeline/measures.h"

#include <optional>
#include <string>

namespace stainscope {

/// The file's size and time. Empty for no path.
std::string fileStamp(const std::filesystem::path& path);

/// The results of one model, by case.
class AnalysisCache {
public:
    AnalysisCache(Project project, std::string modelName);

    [[nodiscard]] std::optional<Analysis> load(const CaseSlides& slides, Folds folds) const;
    void store(const CaseSlides& slides, Folds folds, const Analysis& analysis) const;

    /// Judges by the files' sizes and times whether it still holds, and so opens no slide.
    [[nodiscard]] std::optional<Verdict> loadVerdict(const Case& entry) const;
    /// Likewise. They have no layers if the case was judged without being explained.
    [[nodiscard]] std::optional<CaseMeasures> loadMeasures(const Case& entry) const;
    void storeVerdict(const CaseSlides& slides, const Explanation& explanation) const;

private:
    struct StoredVerdict;

    [[nodiscard]] std::optional<StoredVerdict> loadCurrent(const Case& entry) const;
    [[nodiscard]] std::string analysisKey(const CaseSlides& slides, Folds folds) const;
    [[nodiscard]] std::string verdictKey(const Case& entry) const;

    /// Of people's work on the slide with that fingerprint.
    [[nodiscard]] std::string workKey(const std::string& fingerprint,
                                      const SlideEdits& edits) const;

    Project project_;
    std::string modelName_;
    bool ofNuclei_;
    std::string modelKey_;
};

} // namespace stainscope
