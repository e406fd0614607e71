#pragma once

#include "core/io/files.h"
#include "core/nn/training/trainer.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/encoder_source.h"
#include "core/pipeline/new_project.h"
#include "tests/support/folders.h"
#include "ui/project/project_opener.h"
#include "ui/viewer/case_viewer.h"
#include "ui/window/main_window.h"

#include <QTest>

#include <algorithm>
#include <chrono>

namespace stainscope::test {

/// The cases `p1`, `p2`, …, and a model `tiny` that has had one epoch on the last of them.
inline Project makePhantomProject(const std::filesystem::path& folder, phantom::CaseSpec spec,
                                  int caseCount, double patchMpp, nn::Settings settings,
                                  int foldCount) {
    for (spec.seed = 1; std::cmp_less_equal(spec.seed, caseCount); ++spec.seed)
        phantom::writeCase(spec, folder / "slides", std::format("p{}", spec.seed));
    const Project project = planProject({.folder = folder,
                                         .slides = {folder / "slides"},
                                         .settings = {.encoder = "builtin", .patchMpp = patchMpp}})
                                .project;
    saveNewProject(project);

    const nn::CaseFeatures features = Embedder(project, {}).embed(project.cases.back().id).features;
    nn::Task task{.featureWidth = features.width, .classes = {"negative", "positive"}};
    for (const nn::SlideFeatures& slide : features.slides)
        task.stains.push_back(slide.stain);
    settings.maxEpochs = 1;
    nn::Trainer trainer({task, {0, 1, 0, 1}, [&](std::size_t) -> const auto& { return features; }},
                        settings, {}, folder / "work");
    ModelBundle bundle;
    for (int fold = 0; fold < foldCount; ++fold)
        bundle.folds.push_back(trainer.train(fold, {{0, 1}, {2, 3}}).weights);
    bundle.card = {.settings = trainer.settings(),
                   .task = task,
                   .foldCount = foldCount,
                   .encoder = encoderIdentity("builtin"),
                   .patchMpp = patchMpp,
                   .synthetic = true};
    saveModel(project, "tiny", bundle);
    return project;
}

/// The real window, with settings of its own.
struct TestWindow {
    ScratchFolder home;
    Preferences preferences{home.path()};
    JobQueue jobs;
    Document document{jobs};
    MainWindow window{document, preferences};

    TestWindow() {
        // Qt's file dialogs remember their own state.
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, toQString(home.path()));
        window.setWindowState(Qt::WindowNoState);
        window.resize(1600, 1000);
        window.show();
    }

    [[nodiscard]] static bool waitFor(const auto& condition) {
        return QTest::qWaitFor(condition, std::chrono::minutes(5));
    }
    [[nodiscard]] bool settle() const {
        return waitFor([this] { return window.isSettled(); });
    }
    [[nodiscard]] bool open(const std::filesystem::path& path) const {
        window.opener().open({path});
        return settle();
    }

    template <class Part>
    [[nodiscard]] Part* find(const QString& name = {}) const {
        return window.findChild<Part*>(name);
    }

    /// With the mouse, where the viewer shows it.
    void clickPatch(std::size_t node) const {
        const auto* viewer = find<CaseViewer>();
        const CasePatches& patches = document.analysis()->patches;
        const auto [slide, patch] = patches.placeOf(node);
        const auto panes = viewer->paneGeometries();
        const ScreenPoint point = std::ranges::find(panes, slide, &PaneGeometry::slide)
                                      ->toScreen(patches.grids[slide].patch(patch).centre());
        QTest::mouseClick(window.windowHandle(), Qt::LeftButton, {},
                          viewer->mapTo(&window, toQPoint(point).toPoint()));
    }
};

} // namespace stainscope::test
