#include "core/pipeline/demo.h"

#include "core/base/error.h"
#include "core/cohort/model_store.h"
#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/training.h"

#include <QStandardPaths>
#include <QtConcurrentMap>

#include <algorithm>
#include <mutex>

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

/// Runs `work` for the cases on all cores, and passes on the first failure.
void forEachCase(const std::vector<DemoCase>& cases, const Progress& progress,
                 std::string_view activity, const std::function<void(const DemoCase&)>& work) {
    const auto area = [](const DemoCase& entry) {
        return entry.spec.sideMicrons * entry.spec.sideMicrons;
    };
    double total = 0;
    for (const DemoCase& entry : cases)
        total += area(entry);

    progress.report(0, activity);
    std::mutex reporting;
    double done = 0;
    QThreadPool pool;
    try {
        QtConcurrent::blockingMap(&pool, cases, [&](const DemoCase& entry) {
            work(entry);
            const std::scoped_lock lock(reporting);
            done += area(entry);
            progress.report(done / total);
        });
    } catch (const QUnhandledException& failure) {
        std::rethrow_exception(failure.exception());
    }
}

Project generate(const fs::path& folder, const std::vector<DemoCase>& cases,
                 const Progress& progress) {
    Project project{.folder = folder, .settings = {.encoder = "builtin"}};
    project.cases.resize(cases.size());
    makeFolder(folder / "slides");
    forEachCase(cases, progress, "Generating synthetic slides", [&](const DemoCase& entry) {
        Case& made = project.cases[&entry - cases.data()];
        made = {.id = entry.id, .label = entry.spec.positive ? "lymphoid foci" : "diffuse"};
        for (const auto& section :
             phantom::writeCase(entry.spec, folder / "slides", entry.id, progress.silent()).sections)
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
    const Project project =
        isProject(folder)
            ? loadProject(folder)
            : generate(fs::weakly_canonical(fs::absolute(folder)), cases, progress.slice(0, 0.35));
    if (!std::ranges::equal(project.cases, cases, {}, &Case::id, &DemoCase::id))
        throw Error("{} holds another project. Choose a new folder for the demo.", folder.string());

    if (!isDemoReady(folder)) {
        forEachCase(cases, progress.slice(0.35, 0.7), "Aligning and embedding",
                    [&](const DemoCase& entry) {
                        Embedder(project, runtime).embed(entry.id, progress.silent());
                    });
        // The large cases stay unseen, so that their verdicts mean something.
        Project cohort = project;
        cohort.cases.erase(cohort.cases.begin(), cohort.cases.begin() + largeCases);
        trainModel(
            cohort,
            {.modelName = demoModelName, .settings = nn::presetSettings("bioxcpath", "default")},
            runtime, progress.slice(0.7, 0.95));
    }

    Analyser analyser(project, demoModelName, runtime);
    for (std::size_t index = 0; index < largeCases; ++index)
        analyser.analyse(cases[index].id, progress.slice(0.95, 1).step(index, largeCases));
    return project;
}

} // namespace stainscope
