#include "core/pipeline/reader_agreement.h"

#include "core/base/error.h"
#include "core/cohort/model_store.h"
#include "core/io/text.h"
#include "core/pipeline/analysis.h"

#include <set>

namespace stainscope {

std::string ReaderAgreement::caveats() const {
    std::vector<std::string> sentences;
    if (!notHeldOut.empty())
        sentences.push_back(
            std::format("Left out because the model learnt from them: {}.", notHeldOut.size()));
    if (!failures.empty())
        sentences.push_back(std::format("Left out for want of a verdict: {}.", failures.size()));
    if (synthetic)
        sentences.emplace_back("The model was trained on synthetic slides.");
    return joined(sentences, " ");
}

ReaderAgreement measureReaderAgreement(const Project& project, const std::string& modelName,
                                       const std::vector<ReaderRecord>& records,
                                       const Runtime& runtime, const Progress& progress) {
    std::set<std::string> read;
    for (const ReaderRecord& record : records) {
        if (!record.readings.empty())
            read.insert(record.caseId);
    }

    Analyser analyser(project, modelName, runtime);
    const std::map<std::string, Verdict> cached = cachedVerdicts(project, modelName);
    const auto verdictOn = [&](const std::string& id, const Progress& step) {
        if (cached.contains(id))
            return cached.at(id).predictedClass;
        const Explanation verdict = analyser.predict(id, step).explanation;
        return verdict.classes.at(verdict.predictedClass);
    };

    ReaderAgreement agreement{.synthetic = analyser.card().synthetic};
    std::map<std::string, std::string> verdicts;
    for (std::size_t done = 0; const std::string& id : read) {
        progress.throwIfCancelled();
        const Progress step = progress.step(done++, read.size());
        try {
            if (analyser.isHeldOut(id))
                verdicts.emplace(id, verdictOn(id, step));
            else
                agreement.notHeldOut.push_back(id);
        } catch (const Error& error) {
            agreement.failures.push_back(std::format("{}: {}", id, error.what()));
        }
    }
    agreement.groups = compareReadings(records, analyser.card().task.classes, verdicts);
    return agreement;
}

} // namespace stainscope
