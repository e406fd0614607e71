#include "core/pipeline/imported_features.h"

#include "core/base/error.h"
#include "core/cohort/feature_files.h"
#include "core/io/files.h"

#include <QFile>

#include <cmath>

namespace stainscope {
namespace {

constexpr std::string_view importedMark = "imported:";

/// Tools cut a fixed number of pixels, and scanners' "20×" differ by about this much.
constexpr double patchSizeTolerance = 0.15;

void adopt(ProjectSettings& settings, const SlideEntry& slide, const FeatureFile& file) {
    if (!file.encoder.empty())
        settings.encoder = file.encoder;
    else if (settings.encoder.empty())
        settings.encoder = std::format("unnamed-{}", file.width);
    settings.encoder.insert(0, importedMark);

    std::optional<double> slideMpp;
    if (!slide.path.empty())
        slideMpp = openSlide(slide.path)->info().mpp.or_else([&] { return settings.fallbackMpp; });
    const FeatureFile placed = readFeatureFile(slide.features, slideMpp);
    if (placed.mpp)
        settings.patchMpp = placed.grid.side * *placed.mpp / patchPixels;
}

} // namespace

void adoptImportedFeatures(Project& project) {
    for (const Case& entry : project.cases)
        for (const SlideEntry& slide : entry.slides)
            if (!slide.features.empty())
                if (const auto file = describeFeatureFile(slide.features);
                    !file.grid.corners.empty())
                    return adopt(project.settings, slide, file);
    throw Error("None of the feature files holds a patch.");
}

std::optional<std::string> importedEncoder(const Project& project) {
    const std::string& encoder = project.settings.encoder;
    if (!encoder.starts_with(importedMark))
        return std::nullopt;
    return encoder.substr(importedMark.size());
}

std::string importedFingerprint(const std::filesystem::path& features) {
    QFile file(features);
    if (!file.open(QIODevice::ReadOnly))
        throw Error("Cannot read {}: {}.", features.string(), file.errorString().toStdString());
    constexpr qint64 pieces = 16;
    constexpr qint64 pieceBytes = 8192;
    QByteArray sample = QByteArray::number(file.size());
    for (qint64 start = 0; start < file.size() && file.seek(start);
         start += std::max(pieceBytes, file.size() / pieces))
        sample += file.read(pieceBytes);
    return digest({sample.constData(), static_cast<std::size_t>(sample.size())});
}

double importedMpp(const Project& project, const std::filesystem::path& features) {
    const FeatureFile file = describeFeatureFile(features);
    return file.mpp.value_or(patchPixels * project.settings.patchMpp /
                             std::max(file.grid.side, 1.0));
}

PatchFeatures importPatches(const Project& project, const CaseSlide& slide) {
    const std::filesystem::path& path = slide.entry.features;
    if (path.empty())
        throw Error("{} has no feature file, and this project's features are imported.",
                    slide.entry.path.string());
    FeatureFile file = readFeatureFile(path, slide.mpp);
    if (file.grid.corners.empty())
        return {};

    if (!file.encoder.empty() && file.encoder != importedEncoder(project))
        throw Error("{} was made by the encoder {}, but the project's other features by {}.",
                    path.string(), file.encoder, importedEncoder(project).value_or(""));
    const double expected = patchPixels * project.settings.patchMpp;
    const double microns = file.mpp ? file.grid.side * *file.mpp : expected;
    if (std::abs(microns / expected - 1) > patchSizeTolerance)
        throw Error("{} has patches of {:.0f} µm, but the project's others are {:.0f} µm.",
                    path.string(), microns, expected);
    return {.grid = std::move(file.grid), .width = file.width, .values = std::move(file.values)};
}

} // namespace stainscope
