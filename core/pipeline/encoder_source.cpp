#include "core/pipeline/encoder_source.h"

#include "core/base/error.h"
#include "core/hub/hub.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/nn/encoders/builtin.h"
#include "core/nn/encoders/catalogue.h"
#include "core/nn/encoders/pretrained.h"
#include "core/tissue/patch_grid.h"

#include <QFile>

#include <algorithm>
#include <filesystem>
#include <ranges>

namespace stainscope {
namespace {

using std::filesystem::path;

static_assert(nn::encoderPixels == patchPixels);

constexpr auto builtinName = "builtin";
constexpr std::array configFileNames{"config.json", "preprocessor_config.json"};

/// Weights run to gigabytes, so they are known by their size and a thousand samples.
std::string folderFingerprint(const path& folder) {
    std::string bytes;
    for (const auto* name : configFileNames)
        if (exists(folder / name))
            bytes += readFile(folder / name);
    QFile weights(nn::weightFileIn(folder));
    if (!weights.open(QIODevice::ReadOnly | QIODevice::Unbuffered))
        throw Error("Cannot read {}: {}.", weights.fileName().toStdString(),
                    weights.errorString().toStdString());
    constexpr qint64 samples = 1024;
    const qint64 size = weights.size();
    for (qint64 i = 0; i < samples && weights.seek(size * i / samples); ++i)
        bytes += weights.read(1024).toStdString();
    return digest(bytes + std::to_string(size));
}

/// The weights come last, so a folder that has them is complete.
path download(const std::string& repository, const std::string& token, const Progress& progress,
              bool needsConfig) {
    const hub::Access access = hub::defaultAccess(token);
    path folder = hub::folderOf(access, repository);
    if (std::ranges::any_of(nn::weightFileNames, [&](auto name) { return exists(folder / name); }))
        return folder;

    progress.report(0, std::format("Looking for {}", repository));
    if (needsConfig) {
        for (const auto* name : configFileNames)
            hub::fetch(access, repository, name, progress.slice(0, 0));
        if (!exists(folder / configFileNames[0]))
            throw Error("There is no model {} with a config.json on Hugging Face.", repository);
        // Refuses an unsuitable model before its weights are downloaded.
        nn::readRecipe(folder);
    }
    for (const auto name : nn::weightFileNames)
        if (hub::fetch(access, repository, name, progress))
            return folder;
    throw Error("{} has neither {} nor {} on Hugging Face.", repository, nn::weightFileNames[0],
                nn::weightFileNames[1]);
}

} // namespace

std::vector<EncoderOffer> encoderOffers() {
    std::vector<EncoderOffer> offers;
    for (const nn::CatalogueEntry& entry : nn::encoderCatalogue())
        offers.push_back({std::string(entry.name), std::string(entry.title),
                          std::string(entry.licence),
                          std::format("https://huggingface.co/{}", entry.repository),
                          entry.commercialUse, entry.gated});
    offers.push_back({builtinName, "Built in (no download)", "GPL 3",
                      "https://www.gnu.org/licenses/gpl-3.0.html", true, false});
    return offers;
}

std::string canonicalEncoderName(const std::string& name) {
    if (name == builtinName)
        return name;
    if (const auto* entry = nn::findInCatalogue(name))
        return std::string(entry->name);
    if (std::error_code ignored; std::filesystem::is_directory(name, ignored)) {
        nn::readRecipe(name);
        nn::weightFileIn(name);
        return std::filesystem::canonical(name).string();
    }
    if (hub::isRepositoryName(name))
        return name;
    throw Error(
        "There is no encoder \"{}\". Choose {}, a Hugging Face repository (owner/name) or a "
        "folder.",
        name, joined(encoderOffers() | std::views::transform(&EncoderOffer::name)));
}

std::string encoderIdentity(const std::string& name) {
    std::string canonical = canonicalEncoderName(name);
    if (canonical == builtinName)
        return std::format("{}-{}", builtinName, nn::builtinEncoderVersion);
    if (path(canonical).is_absolute())
        return "folder-" + folderFingerprint(canonical);
    return canonical;
}

std::unique_ptr<nn::Encoder> loadEncoder(const std::string& name, const nn::Device& device,
                                         const std::string& token, const Progress& progress,
                                         std::optional<nn::Precision> precision) {
    const std::string canonical = canonicalEncoderName(name);
    if (canonical == builtinName)
        return nn::makeBuiltinEncoder();

    const auto* entry = nn::findInCatalogue(canonical);
    const auto stated = entry ? entry->recipe : std::nullopt;
    path folder = canonical;
    if (!folder.is_absolute())
        folder = download(entry ? std::string(entry->repository) : canonical, token,
                          progress.slice(0, 0.95), !stated);
    progress.report(0.95, "Loading the encoder");
    return nn::loadPretrainedEncoder(nn::weightFileIn(folder),
                                     stated ? *stated : nn::readRecipe(folder), device, precision);
}

} // namespace stainscope
