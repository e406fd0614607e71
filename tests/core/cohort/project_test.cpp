#include "core/cohort/cache.h"
#include "core/cohort/project.h"
#include "core/cohort/slide_edits.h"
#include "core/io/files.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>

namespace stainscope {

namespace fs = std::filesystem;

class ProjectTest : public QObject {
    Q_OBJECT

    static Project saved(const fs::path& root) {
        const Project project{.folder = root / "project",
                              .settings = {.encoder = "builtin", .fallbackMpp = 0.25},
                              .cases = {{.id = "007",
                                         .label = "benign",
                                         .columns = {{"site", "Köln"}},
                                         .slides = {{"H&E", root / "slides/007.svs", {}}}}}};
        saveNewProject(project);
        return project;
    }

private Q_SLOTS:
    void opensAfterMovingWithItsSlides() {
        const test::ScratchFolder scratch;
        saved(scratch / "before");
        fs::rename(scratch / "before", scratch / "after");

        const Project project = loadProject(scratch / "after/project");
        const Case& entry = project.findCase("007");
        QCOMPARE(entry.slides.at(0).path, scratch / "after/slides/007.svs");
        QCOMPARE(entry.columns.at("site"), "Köln");
        QCOMPARE(project.settings.fallbackMpp, 0.25);
    }

    void isNeverReplaced() {
        const test::ScratchFolder scratch;
        VERIFY_ERROR(saveNewProject(saved(scratch.path())), "already holds a project");
    }

    void updatesKeepEachOthersChanges() {
        const test::ScratchFolder scratch;
        const fs::path folder = saved(scratch.path()).folder;
        updateProject(folder, [](Project& project) { project.cases[0].label = "malignant"; });
        updateProject(folder, [](Project& project) { project.settings.patchMpp = 1; });
        VERIFY_ERROR(updateProject(folder, [](Project& project) { project.settings.patchMpp = 0; }),
                     "0 µm/px");
        QCOMPARE(loadProject(folder).cases[0].label, "malignant");
        QCOMPARE(loadProject(folder).settings.patchMpp, 1);
    }

    void namesANewerOrDamagedFile() {
        const test::ScratchFolder scratch;
        writeJson(scratch / "project.json", {{"format_version", 2}});
        VERIFY_ERROR(loadProject(scratch.path()), "format version 2");
        writeJson(scratch / "project.json", {{"format_version", 1}});
        VERIFY_ERROR(loadProject(scratch.path()), "project.json is damaged");
        writeFile(scratch / "project.json", "{\"format_v");
        VERIFY_ERROR(loadProject(scratch.path()), "not valid JSON");
    }

    void keepsSlideEdits() {
        const test::ScratchFolder scratch;
        const Project project = saved(scratch.path());
        const SlideEdits edits{.mpp = 0.1 + 0.2,
                               .regions = {{{{0, 0}, {9.5, 0}, {3, 7}}, false}},
                               .landmarks = {{"reference", {{{1, 2}, {3, 4}}}}}};
        saveSlideEdits(project, "slide", edits);
        QCOMPARE(loadSlideEdits(project, "slide"), edits);
        QCOMPARE(loadSlideEdits(project, "another"), SlideEdits());
    }

    void aDamagedCacheEntryIsAMissingOne() {
        const test::ScratchFolder scratch;
        const Project project = saved(scratch.path());
        using Names = std::vector<std::string>;
        const CacheEntry entry(project, "kind", "key");
        entry.store(Names{"one", "two"});
        QCOMPARE(entry.load<Names>(), (Names{"one", "two"}));
        QVERIFY(!entry.load<double>());

        const fs::path file = cacheFolder(project) / "kind/key";
        std::string bytes = readFile(file);
        bytes[bytes.find("two")] = 'T';
        writeFile(file, bytes);
        QVERIFY(!entry.load<Names>());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::ProjectTest)
#include "project_test.moc"
