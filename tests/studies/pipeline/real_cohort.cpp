// Trains on the UCSB breast images, and asks that model about the colon images: how accurate is it,
// and does it know when it is far from its training data?
// Usage: real_cohort DATA_FOLDER WORK_FOLDER
#include "core/base/error.h"
#include "core/io/text.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/training.h"

#include <QCoreApplication>

#include <format>
#include <iostream>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

constexpr auto modelName = "breast";

Project projectOf(const fs::path& data, const fs::path& work, const std::string& name, double mpp) {
    if (!isProject(work / name))
        saveNewProject(
            planProject(
                {.folder = work / name,
                 .slides = {data / name / "images"},
                 .labels = data / name / "labels.csv",
                 .settings = {.encoder = "dinov2-small", .patchMpp = 0.25, .fallbackMpp = mpp}})
                .project);
    return loadProject(work / name);
}

void reportHeldOut(const Project& project) {
    Analyser analyser(project, modelName, {});
    int cases = 0;
    int right = 0;
    int far = 0;
    for (const Case& entry : project.cases) {
        if (!analyser.isHeldOut(entry.id))
            continue;
        Analysis analysis;
        try {
            analysis = analyser.predict(entry.id);
        } catch (const Error& error) {
            std::cout << "No verdict: " << error.what() << '\n';
            continue;
        }
        const Explanation& verdict = analysis.explanation;
        ++cases;
        right += verdict.classes[verdict.predictedClass] == entry.label ? 1 : 0;
        far += joined(analysis.warnings).contains("far from the training data") ? 1 : 0;
    }
    std::cout << std::format("{}: {} held-out cases, {} right, {} far from the training data\n",
                             project.folder.filename().string(), cases, right, far);
}

} // namespace
} // namespace stainscope

int main(int argc, char** argv) {
    using namespace stainscope;
    const QCoreApplication application(argc, argv);
    if (argc != 3) {
        std::cerr << "Usage: real_cohort DATA_FOLDER WORK_FOLDER\n";
        return EXIT_FAILURE;
    }
    const Project breast = projectOf(argv[1], argv[2], "ucsb", 0.5);
    const Project colon = projectOf(argv[1], argv[2], "colon", 0.55);
    if (modelNames(breast).empty())
        trainModel(breast,
                   {.modelName = modelName, .settings = nn::presetSettings("bioxcpath", "default")},
                   {});
    if (modelNames(colon).empty())
        addModelBundle(colon, modelName, modelPath(breast, modelName));
    reportHeldOut(breast);
    reportHeldOut(colon);
}
