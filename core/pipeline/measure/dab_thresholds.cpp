#include "core/pipeline/measure/dab_thresholds.h"

#include "core/cohort/format_version.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/pipeline/measure/dab_tally.h"
#include "core/pipeline/nuclei/slide_nuclei.h"

#include <QDir>
#include <QRegularExpression>

namespace stainscope {
namespace {

constexpr int thresholdFormatVersion = 1;

/// A file for each stain, so that two programs never undo each other's choice for another.
std::filesystem::path thresholdFolder(const Project& project) {
    return project.folder / "dab-thresholds";
}

void requireInRange(double threshold, const std::string& owner) {
    if (std::isnan(threshold) || threshold < lowestDabThreshold || threshold > highestDabThreshold)
        throw Error("The DAB threshold {} is {}. It must be an optical density from {} to {}.",
                    owner, threshold, lowestDabThreshold, highestDabThreshold);
}

} // namespace

bool hasDab(const std::string& stain) {
    // The second line is H&E under other names, and its repeats: HE2.
    static const QRegularExpression dyesAlone(
        R"(\A((ab|d)?pasd?|alcianblue|.*trichrome|masson|giemsa|congored|reticulin|perls|gms|evg|)"
        R"((picro)?siriusred|vangieson|toluidineblue|ziehlneelsen|)"
        R"(he|hes|hps|ha?ematoxylin(and)?(eosin)?)\d*\z)");
    return stainingOf(stain) == Staining::HaematoxylinDab &&
           !dyesAlone.match(QString::fromStdString(stainKey(stain))).hasMatch();
}

double DabThresholds::of(const std::string& stain) const {
    const auto found = chosen_.find(stainKey(stain));
    return found == chosen_.end() ? defaultDabThreshold : found->second;
}

void DabThresholds::set(const std::string& stain, double threshold) {
    requireInRange(threshold, "of " + stain);
    chosen_[stainKey(stain)] = 1.0 * dabLevelFrom(threshold) / dabLevelsPerDensity;
}

DabThresholds loadDabThresholds(const Project& project) {
    DabThresholds thresholds;
    const QDir folder(thresholdFolder(project));
    for (const QFileInfo& entry : folder.entryInfoList({"*.json"}, QDir::Files)) {
        const std::filesystem::path file = entry.filesystemFilePath();
        const auto read = [&](const nlohmann::json& stored) {
            requireInRange(stored.at("threshold"), "in " + file.string());
            thresholds.set(stored.at("stain"), stored.at("threshold"));
        };
        readVersioned(file, readJson(file), read, thresholdFormatVersion);
    }
    return thresholds;
}

void saveDabThresholds(const Project& project, const DabThresholds& changes) {
    for (const auto& [stain, threshold] : changes.chosen())
        writeJson(thresholdFolder(project) / (safeFileName(stain) + ".json"),
                  {{"format_version", thresholdFormatVersion},
                   {"stain", stain},
                   {"threshold", threshold}});
}

} // namespace stainscope
