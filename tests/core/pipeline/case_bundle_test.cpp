#include "core/cohort/reading/reading_files.h"
#include "core/cohort/zip_archive.h"
#include "core/io/files.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/export/case_bundle.h"
#include "tests/support/checks.h"
#include "tests/support/people_work.h"
#include "tests/support/phantom_project.h"

#include <map>

namespace stainscope {

namespace fs = std::filesystem;

class CaseBundleTest : public QObject {
    Q_OBJECT

    using Files = std::map<std::string, std::string>;

    test::ScratchFolder scratch_;
    Project sender_;
    fs::path bundle_ = scratch_ / "case.zip";
    int projects_ = 0;

    /// With the sender's slides of `p1` under another name, after those of `p0`.
    Project colleague(std::size_t slideCount = 2) {
        Project project = sender_;
        project.folder = scratch_ / std::format("colleague-{}", ++projects_);
        project.cases[0].id = "other";
        project.cases[1].id = "../theirs";
        project.cases[1].slides.resize(slideCount);
        saveNewProject(project);
        return project;
    }

    static std::vector<Annotation> annotationsOf(const Project& project, const std::string& id) {
        return loadCaseAnnotations(project, openCase(project, id));
    }

    fs::path pack(const Project& project, const std::string& id, const fs::path& path) {
        writeFile(path,
                  packCaseBundle(gatherCaseReport(project, id, {}), "%PDF", {{"stains", "png"}}));
        return path;
    }

    fs::path tampered(const Files& changes) {
        ZipReader zip(bundle_);
        Files files = changes;
        for (const std::string& name : zip.names(100, 1'000'000))
            files.emplace(name, zip.read(name, 1'000'000));
        writeFile(scratch_ / "tampered.zip",
                  zipped({files.begin(), files.end()}, Packing::Compressed));
        return scratch_ / "tampered.zip";
    }

private Q_SLOTS:
    void initTestCase() {
        sender_ = test::phantomProject(scratch_.path(), 2);
        test::annotate(sender_, "p1", "Gland", {50.123, 50, 300, 300}, "=1+1", "Compare with p0.");
        test::annotate(sender_, "p1", "Tumor", {10, 10, 20, 20});
        test::read(sender_, "p1", "Sender", "@foci", "Unlike p0.");
        pack(sender_, "p1", bundle_);
    }

    void namesStayTextInItsTables() {
        ZipReader zip(bundle_);
        QVERIFY(zip.read("tables/annotations.csv", 9999).contains("'=1+1"));
        QVERIFY(zip.read("tables/readings.csv", 9999).contains("'@foci"));
    }

    void itJoinsTheColleaguesOwnWorkOnce() {
        const Project project = colleague();
        const Annotation own = test::annotate(project, "../theirs", "Gland", {0, 0, 99, 99});
        test::read(project, "../theirs", "Colleague", "diffuse");

        const BundleImport first = importCaseBundle(project, bundle_);
        QCOMPARE(first.caseId, "../theirs");
        QCOMPARE(first.newAnnotations, 2);
        QCOMPARE(first.newReadings, 1);
        QCOMPARE(first.folder.parent_path(), project.folder / "received");
        QCOMPARE(readFile(first.folder / "figures/stains.png"), "png");

        const BundleImport again = importCaseBundle(project, bundle_);
        QCOMPARE(again.newAnnotations + again.newReadings, 0);
        QCOMPARE(again.knownAnnotations, 2);
        const auto all = annotationsOf(project, "../theirs");
        QCOMPARE(all.size(), 3);
        QCOMPARE(all[0], own);
        QCOMPARE(all[1].classification.name, "Gland (received)");
        QCOMPARE(all[1].note, "Compare with " + Anonymiser(sender_).caseName("p0") + '.');
        QCOMPARE(loadReadings(project, "../theirs").size(), 2);
        QVERIFY(annotationsOf(project, "other").empty());
    }

    void whatComesBackAddsOnlyWhatIsNew() {
        const Project project = colleague();
        importCaseBundle(project, bundle_);
        Annotation edited = annotationsOf(project, "../theirs").back();
        edited.note = "I doubt it.";
        saveAnnotationChange(project, edited.slide, {.put = {edited}});

        const auto before = annotationsOf(sender_, "p1");
        const BundleImport back =
            importCaseBundle(sender_, pack(project, "../theirs", scratch_ / "back.zip"));
        QCOMPARE(back.newAnnotations, 1);
        QCOMPARE(back.newReadings, 0);
        const auto after = annotationsOf(sender_, "p1");
        QVERIFY(std::ranges::starts_with(after, before));
        QCOMPARE(after.back().note, edited.note);
    }

    void aNamesakesReadingIsNotTheRecipients() {
        const Project project = colleague();
        importReadings(project, "../theirs",
                       {{.reader = "Sender",
                         .time = "2020-01-01T00:00:00Z",
                         .assessment = {.diagnosis = "own"}}});
        importCaseBundle(project, bundle_);
        const auto records = loadReaderRecords(project).records;
        QCOMPARE(records.size(), 2);
        QVERIFY(std::ranges::contains(records, "Sender (received)", &ReaderRecord::reader));
    }

    void aDamagedReadingStopsNeitherImportNorReport() {
        const Project project = colleague();
        test::read(project, "../theirs", "Colleague", "diffuse");
        writeFile(project.folder / "readings" / fileKey("../theirs") / "damaged.json", "{");
        const BundleImport imported = importCaseBundle(project, bundle_);
        QCOMPARE(imported.newReadings, 1);
        QVERIFY(imported.notes.at(0).contains("damaged.json"));
        const CaseReport report = gatherCaseReport(project, "../theirs", {});
        QCOMPARE(report.findings.readings.size(), 2);
        QVERIFY(!report.cohort.failures.at(0).cause.contains("theirs"));
    }

    void missingSlidesAreExplained() {
        const BundleImport partial = importCaseBundle(colleague(1), bundle_);
        QVERIFY(partial.notes.at(0).contains("lacks the sender's CD20 slide"));

        Project project = colleague();
        project.cases[0].slides = project.cases[1].slides;
        VERIFY_ERROR(importCaseBundle(project, bundle_), "several cases");
        project.cases = {sender_.cases[0]};
        VERIFY_ERROR(importCaseBundle(project, bundle_), "none of the slides");
        QVERIFY(!fs::exists(project.folder / "received"));
    }

    void noNameLeadsOutOfItsFolder() {
        const Project project = colleague();
        const BundleImport imported =
            importCaseBundle(project, tampered({{"../../../escaped.pdf", "x"},
                                                {"figures/../../../../escaped.png", "x"},
                                                {(scratch_ / "escaped.csv").string(), "x"},
                                                {"tables\\..\\escaped.csv", "x"},
                                                {"figures/escaped.exe", "x"}}));
        QVERIFY(fs::exists(imported.folder / "report.pdf"));
        for (const auto& entry : fs::recursive_directory_iterator(scratch_.path()))
            QVERIFY2(!entry.path().string().contains("escaped"), entry.path().c_str());
    }

    void aBadBundleChangesNothing() {
        const Project project = colleague();
        const auto refuses = [&](const Files& changes, const QString& words) {
            VERIFY_ERROR(importCaseBundle(project, tampered(changes)), words);
        };
        refuses({{"bundle.json", R"({"format_version": 99})"}}, "format version 99");
        refuses({{"bundle.json", "{"}}, "damaged");
        refuses({{"readings.json", std::string(100'000, '[')}}, "nested");
        refuses({{"annotations/slide-1.geojson", "{"}}, "slide-1.geojson");
        Files many;
        while (many.size() < maxBundleEntries)
            many[std::to_string(many.size())];
        refuses(many, "limit of 500 files");

        // The size that the last entry of the zip's list states.
        std::string bytes = readFile(bundle_);
        bytes.replace(bytes.rfind("PK\1\2") + 24, 4, "\0\0\0\x7f", 4);
        writeFile(scratch_ / "huge.zip", bytes);
        VERIFY_ERROR(importCaseBundle(project, scratch_ / "huge.zip"), "limit of 500 MB");
        writeFile(scratch_ / "cut.zip", bytes.substr(0, bytes.size() / 2));
        VERIFY_ERROR(importCaseBundle(project, scratch_ / "cut.zip"), "cut short");

        QVERIFY(!fs::exists(project.folder / "received"));
        QVERIFY(annotationsOf(project, "../theirs").empty());
        QVERIFY(loadReadings(project, "../theirs").empty());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::CaseBundleTest)
#include "case_bundle_test.moc"
