#include "core/pipeline/demo.h"

#include "core/base/error.h"
#include "core/cohort/model_store.h"
#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/side_by_side.h"
#include "core/pipeline/training.h"

#include <QStandardPaths>
#include <QThread>

#include <algorithm>
#include <numeric>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t largeCases = 3;
constexpr std::size_t smallCases = 40;

struct DemoCase {
    std::string id;
    phantom::CaseSpec spec;
};

/// The large cases, which are there to be looked at, come first.
std::vector<DemoCase> demoCases() {
    std::vector<DemoCase> cases;
    for (std::size_t index = 0; index < largeCases + smallCases; ++index) {
        const bool isLarge = index < largeCases;
        phantom::CaseSpec spec{.seed = 7000 + index, .positive = index % 2 == 0, .mpp = 0.5};
        if (isLarge)
            spec.sideMicrons = 3000;
        if (index % 3 == 2)
            spec.stains.emplace_back("CD21");
        cases.push_back({isLarge ? std::format("demo-{}", index + 1)
                                 : std::format("small-{:02}", index - largeCases + 1),
                         spec});
    }
    return cases;
}

/// On all cores.
void forEachCase(const Progress& progress, std::string_view activity,
                 const std::function<void(std::size_t index, const Progress&)>& work) {
    progress.report(0, activity);
    constexpr std::size_t count = largeCases + smallCases;
    // This order spreads out the large cases, so that progress is even.
    static_assert(std::gcd(largeCases, count) == 1);
    runSideBySide(
        count, QThread::idealThreadCount(), progress,
        [&](std::size_t turn, const Progress& part) { work(turn * largeCases % count, part); });
}

Project generate(const fs::path& folder, const std::vector<DemoCase>& cases,
                 const Progress& progress) {
    Project project{.folder = folder, .settings = {.encoder = "builtin"}};
    project.cases.resize(cases.size());
    makeFolder(folder / "slides");
    forEachCase(progress, "Generating synthetic slides",
                [&](std::size_t index, const Progress& part) {
                    const auto& [id, spec] = cases[index];
                    Case& made = project.cases[index];
                    made = {.id = id, .label = spec.positive ? "lymphoid foci" : "diffuse"};
                    for (const auto& section :
                         phantom::writeCase(spec, folder / "slides", id, part).sections)
                        made.slides.push_back({.stain = section.stain, .path = section.path});
                });
    saveNewProject(project);
    return project;
}

} // namespace

fs::path defaultDemoFolder() {
    return toPath(QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation)) /
           "stainscope" / "demo";
}

bool isDemoReady(const fs::path& folder) {
    return isProject(folder) && fs::exists(modelPath({.folder = folder}, demoModelName));
}

Project makeDemo(const fs::path& folder, const Runtime& runtime, const Progress& progress) {
    const std::vector<DemoCase> cases = demoCases();
    const Project project = isProject(folder) ? loadProject(folder)
                                              : generate(fs::weakly_canonical(fs::absolute(folder)),
                                                         cases, progress.slice(0, 0.4));
    if (!std::ranges::equal(project.cases, cases, {}, &Case::id, &DemoCase::id))
        throw Error("{} holds another project. Choose a new folder for the demo.", folder.string());

    if (!isDemoReady(folder)) {
        forEachCase(progress.slice(0.4, 0.8), "Aligning and embedding",
                    [&](std::size_t index, const Progress& part) {
                        Embedder(project, runtime).embed(cases[index].id, part);
                    });
        // The large cases stay unseen, so that their verdicts mean something.
        Project cohort = project;
        cohort.cases.erase(cohort.cases.begin(), cohort.cases.begin() + largeCases);
        trainModel(
            cohort,
            {.modelName = demoModelName, .settings = nn::presetSettings("bioxcpath", "default")},
            runtime, progress.slice(0.8, 0.95));
    }

    Analyser analyser(project, demoModelName, runtime);
    for (std::size_t index = 0; index < largeCases; ++index)
        analyser.analyse(cases[index].id, progress.slice(0.95, 1).step(index, largeCases));
    return project;
}

} // namespace stainscope
