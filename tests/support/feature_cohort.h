#pragma once

#include "core/cohort/feature_files.h"
#include "core/io/files.h"
#include "core/pipeline/new_project.h"

#include <filesystem>
#include <format>
#include <random>
#include <string>
#include <vector>

namespace stainscope::test {

/// A cohort of features without slides, on which a model trains in a moment.
struct FeatureCohort {
    int patients = 30;
    std::vector<std::string> classes = {"negative", "positive"};
    /// How far a class moves its own feature, in standard deviations of a patch.
    float signal = 3;

    static std::string idOf(int patient) { return std::format("patient{:03}", patient); }

    /// Classes take turns. The columns are `fold`, of three values, and `site`, of eight. Every
    /// fifth patient lacks CD3.
    [[nodiscard]] Project write(const std::filesystem::path& folder) const {
        constexpr int width = 8;
        std::mt19937 engine;
        std::string labels = "patient,label,fold,site\n";
        std::filesystem::create_directories(folder / "features");
        for (int patient = 0; patient < patients; ++patient) {
            const std::size_t label = patient % classes.size();
            const std::size_t turn = patient / classes.size();
            labels += std::format("{},{},fold{},clinic{}\n", idOf(patient), classes[label],
                                  turn % 3, turn % 8);
            for (const std::string stain : {"HE", "CD3"}) {
                FeatureFile file{.width = width, .grid = {.side = 224}, .mpp = 0.5};
                for (int patch = 0; patch < 5; ++patch) {
                    file.grid.corners.push_back({224.0 * patch, 0});
                    for (std::size_t feature = 0; feature < width; ++feature)
                        file.values.push_back(std::normal_distribution<float>()(engine) +
                                              (feature == label ? signal : 0));
                }
                if (stain == "HE" || patient % 5 != 4)
                    writeFeatureFile(
                        folder / "features" / std::format("{}_{}.h5", idOf(patient), stain), file);
            }
        }
        writeFile(folder / "labels.csv", labels);
        const Project project = planProject({.folder = folder / "project",
                                             .features = folder / "features",
                                             .labels = folder / "labels.csv",
                                             .labelColumn = "label"})
                                    .project;
        saveNewProject(project);
        return project;
    }
};

} // namespace stainscope::test
