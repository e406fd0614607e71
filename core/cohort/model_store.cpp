#include "core/cohort/model_store.h"

#include "core/base/error.h"
#include "core/cohort/format_version.h"
#include "core/cohort/zip_archive.h"
#include "core/io/files.h"
#include "core/io/text.h"

#include <QDir>
#include <QLockFile>
#include <QRegularExpression>

#include <algorithm>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using nlohmann::json;

constexpr auto cardName = "card.json";
constexpr std::size_t maxCardBytes = 64'000'000;
constexpr std::size_t maxWeightBytes = 8'000'000'000;
constexpr int maxFolds = 400;

fs::path modelsFolder(const Project& project) {
    return project.folder / "models";
}

std::string foldName(std::size_t fold) {
    return std::format("fold-{}.safetensors", fold + 1);
}

json toJson(const ModelCard& card) {
    json cohort = json::array();
    for (const CohortMember& member : card.cohort)
        cohort.push_back({{"fingerprints", member.fingerprints},
                          {"held_out_folds", member.heldOutFolds},
                          {"validation_folds", member.validationFolds}});
    return {{"format_version", formatVersion},
            {"settings", card.settings},
            {"classes", card.task.classes},
            {"stains", card.task.stains},
            {"feature_width", card.task.featureWidth},
            {"folds", card.foldCount},
            {"encoder", card.encoder},
            {"patch_mpp", card.patchMpp},
            {"synthetic", card.synthetic},
            {"imported", card.imported},
            {"cohort", cohort},
            {"feature_range", card.featureRange},
            {"evaluation", card.evaluation}};
}

ModelCard fromJson(const json& stored) {
    ModelCard card{.settings = stored.at("settings"),
                   .task = {.featureWidth = stored.at("feature_width"),
                            .classes = stored.at("classes"),
                            .stains = stored.at("stains")},
                   .foldCount = stored.at("folds"),
                   .encoder = stored.at("encoder"),
                   .patchMpp = stored.at("patch_mpp"),
                   .synthetic = stored.at("synthetic"),
                   .imported = stored.at("imported"),
                   .featureRange = stored.at("feature_range"),
                   .evaluation = stored.at("evaluation")};
    for (const json& member : stored.at("cohort"))
        card.cohort.push_back({member.at("fingerprints"), member.at("held_out_folds"),
                               member.at("validation_folds")});
    return card;
}

ModelCard readCard(ZipReader& zip, const fs::path& path) {
    const json stored = zip.readJson(cardName, maxCardBytes);
    ModelCard card = readVersioned(path, stored, fromJson);

    const auto isFold = [&](int fold) { return fold >= 0 && fold < card.foldCount; };
    const auto hasRealFolds = [&](const CohortMember& member) {
        return std::ranges::all_of(member.heldOutFolds, isFold) &&
               std::ranges::all_of(member.validationFolds, isFold);
    };
    if (!isFold(0) || card.foldCount > maxFolds || !std::ranges::all_of(card.cohort, hasRealFolds))
        throw Error("The card in {} names folds that cannot exist.", path.string());
    return card;
}

ModelBundle readBundle(const fs::path& path) {
    ZipReader zip(path);
    ModelBundle bundle{.card = readCard(zip, path)};
    for (int fold = 0; fold < bundle.card.foldCount; ++fold)
        bundle.folds.push_back(zip.read(foldName(fold), maxWeightBytes / bundle.card.foldCount));
    return bundle;
}

fs::path existingModel(const Project& project, const std::string& name) {
    fs::path path = modelPath(project, name);
    if (fs::exists(path))
        return path;
    const auto names = modelNames(project);
    throw Error("The project {} has no model \"{}\". It has {}.", project.folder.string(), name,
                names.empty() ? "none yet" : joined(names));
}

} // namespace

std::vector<std::string> modelNames(const Project& project) {
    std::vector<std::string> names;
    for (const QFileInfo& file : QDir(modelsFolder(project)).entryInfoList({"*.zip"}, QDir::Files))
        names.push_back(file.completeBaseName().toStdString());
    std::ranges::sort(names);
    return names;
}

fs::path modelPath(const Project& project, const std::string& name) {
    static const QRegularExpression allowed(R"(\A\w[\w .+()-]{0,59}\z)",
                                            QRegularExpression::UseUnicodePropertiesOption);
    if (!allowed.match(QString::fromStdString(name)).hasMatch())
        throw Error("\"{}\" cannot name a model. Start with a letter or digit, and go on with up "
                    "to 59 letters, digits, spaces or . _ - + ( ).",
                    name);
    return modelsFolder(project) / (name + ".zip");
}

std::string modelStamp(const Project& project, const std::string& name) {
    return digest(ZipReader(existingModel(project, name)).checksums());
}

ModelCard loadModelCard(const Project& project, const std::string& name) {
    const fs::path path = existingModel(project, name);
    ZipReader zip(path);
    return readCard(zip, path);
}

ModelBundle loadModel(const Project& project, const std::string& name) {
    return readBundle(existingModel(project, name));
}

void saveModel(const Project& project, const std::string& name, const ModelBundle& bundle) {
    const fs::path path = modelPath(project, name);
    const std::string card = toJson(bundle.card).dump(1);
    std::vector<std::pair<std::string, std::string_view>> entries{{cardName, card}};
    for (std::size_t fold = 0; fold < bundle.folds.size(); ++fold)
        entries.emplace_back(foldName(fold), bundle.folds[fold]);

    makeFolder(path.parent_path());
    QLockFile lock(toQString(path) + ".lock");
    if (!lock.lock())
        throw Error("Cannot write in {}.", path.parent_path().string());
    if (fs::exists(path))
        throw Error("There is already a model \"{}\". Choose another name.", name);
    writeFile(path, zipped(entries));
}

void addModelBundle(const Project& project, const std::string& name, const fs::path& bundle) {
    saveModel(project, name, readBundle(bundle));
}

} // namespace stainscope
