// Plants identifiers wherever a lab has them, and looks for them in all that the commands write.

#include "core/cohort/model_store.h"
#include "core/cohort/pseudonyms.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"
#include "tests/support/export_search.h"
#include "tests/support/people_work.h"
#include "tests/support/phantom_project.h"

#include <QImage>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

constexpr auto inId = "Qzpatient77";
constexpr auto inFileName = "Qzfile55";
constexpr auto inFolderName = "Qzfolder88";
constexpr auto inLabelTable = "Qzsurname";
/// As long as the words of the phantom's description that it replaces.
constexpr auto inMetadata = "Qzscanner20917345";

/// The files below `folder` that hold the word.
QStringList filesWith(const fs::path& folder, const QString& word) {
    QStringList found;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        if (const QString name = toQString(entry.path().lexically_relative(folder));
            entry.is_regular_file() ? test::holds(entry, word) : name.contains(word))
            found << name;
    return found;
}

} // namespace

class IdentifiersTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;
    fs::path root_ = scratch_ / inFolderName;
    Project project_;
    std::string id_;

    static void plantIn(Case& entry, int number) {
        entry.id = std::format("{}{}", inId, number);
        entry.columns["Surname"] = inLabelTable;
        for (SlideEntry& slide : entry.slides) {
            QByteArray tiff = QByteArray::fromStdString(readFile(slide.path));
            slide.path = slide.path.parent_path() / entry.id /
                         std::format("{}{}_{}.tif", inFileName, number, slide.stain);
            writeFile(slide.path, tiff.replace("Not human tissue.", inMetadata).toStdString());
        }
    }

    /// Those that can name a case, with `more` arguments.
    void exportAll(const fs::path& out, const std::vector<fs::path>& more = {}) {
        const fs::path project = project_.folder;
        const std::vector<std::vector<fs::path>> commands{
            {"report", project, "--model", "m", "--case", id_, "--out", out / "case.pdf"},
            {"report", project, "--model", "m", "--out", out / "cohort.pdf"},
            {"export-bundle", project, "--model", "m", "--case", id_, "--out", out / "case.zip"},
            {"explain", project, "--model", "m", "--case", id_, "--out", out / "explain",
             "--format", "svg"},
            {"explain", project, "--model", "m", "--out", out / "explain", "--format", "pdf"},
            {"embed", project, "--case", id_, "--export", out / "features"},
            {"export-annotations", project, "--case", id_, "--out", out / "annotations"},
            {"export-heatmap", project, "--model", "m", "--case", id_, "--out", out / "heatmaps"},
            {"nuclei", "export", project, "--case", id_, "--out", out / "nuclei"},
            {"dab", project, "--case", id_, "--annotations", "--out", out / "dab.csv"},
            {"readings", project, "--csv", out / "readings.csv"},
            {"focus-score", project, "--case", id_, "--out", out / "focus.csv"}};
        for (std::vector<fs::path> arguments : commands) {
            arguments.append_range(more);
            const test::CommandResult result = test::runCli(arguments);
            QVERIFY2(result.status == 0, arguments[0].c_str() + (": " + result.messages));
        }
    }

private Q_SLOTS:
    void initTestCase() {
        project_ = updateProject(test::phantomProject(root_, 10).folder, [](Project& project) {
            for (int number = 0; Case& entry : project.cases)
                plantIn(entry, number++);
        });
        id_ = project_.cases[1].id;
        const fs::path slide = project_.cases[1].slides[0].path;
        const std::string note =
            std::format("Mrs {}, {} like {}: see {} in {}, or {}", inLabelTable, id_,
                        project_.cases[2].id, slide.stem().string(), inFolderName, slide.string());
        test::read(project_, id_, "Reader", "foci, " + id_, note);
        test::annotate(project_, id_, id_, {100, 100, 200, 200}, note, note);
        test::annotate(project_, id_, "Gland", {50, 50, 300, 300});
        RUN_CLI(trained, "train", project_.folder, "--name", "m", "--folds", "2", "--width", "8",
                "--epochs", "1", "--plots", scratch_ / "default/results.svg");
    }

    void noDefaultExportHoldsAny() {
        exportAll(scratch_ / "default");
        fs::copy(modelPath(project_, "m"), scratch_ / "default/model.zip");
        const std::string key = readJson(project_.folder / "pseudonym-key.json").at("key");
        for (const char* word :
             {inId, inFileName, inFolderName, inLabelTable, inMetadata, key.c_str()})
            QCOMPARE(filesWith(scratch_ / "default", word), QStringList());

        const QStringList named =
            filesWith(scratch_ / "default", Anonymiser(project_).caseName(id_).c_str());
        for (const char* file : {"case.pdf", "cohort.pdf", "case.zip", "explain/case-verdict.csv"})
            QVERIFY2(named.contains(file), file);
    }

    void withRealIdsTheSameSearchFindsThem() {
        const fs::path out = scratch_ / "real";
        exportAll(out, {"--real-ids"});
        const QString found = filesWith(out, inId).join(' ');
        for (const char* file : {"case.pdf", "cohort.pdf", "case.zip", "case-patches.csv",
                                 "cohort-cases.csv", "features/", "annotations/", "heatmaps/",
                                 "nuclei/", "dab.csv", "readings.csv", "focus.csv"})
            QVERIFY2(found.contains(file), file);
        // These are only in a note, which a PDF holds as compressed glyph numbers.
        for (const char* word : {inFileName, inFolderName, inLabelTable})
            QVERIFY2(test::holds(out / "case.pdf", word) && test::holds(out / "case.zip", word),
                     word);
        QVERIFY(test::holds(project_.cases[1].slides[0].path, inMetadata));
        QCOMPARE(filesWith(out, inMetadata), QStringList());
    }

    void theSearchSeesUtf16AndAPicturesNotes() {
        writeFile(scratch_ / "wide.txt",
                  QByteArray(QStringEncoder(QStringEncoder::Utf16BE)(QString(inId))).toStdString());
        QVERIFY(test::holds(scratch_ / "wide.txt", inId));
        QImage picture(2, 2, QImage::Format_RGB32);
        picture.fill(0);
        picture.setText("Comment", QString(inId).repeated(20));
        QVERIFY(picture.save(toQString(scratch_ / "noted.png")));
        const QByteArray png = QByteArray::fromStdString(readFile(scratch_ / "noted.png"));
        writeFile(scratch_ / "noted.svg",
                  ("<?xml?><image href=\"base64," + png.toBase64() + "\"/>").toStdString());
        QVERIFY(test::holds(scratch_ / "noted.svg", inId));
    }

    void aPseudonymIsLookedUpAndABundleFindsItsCase() {
        RUN_CLI(found, "pseudonyms", project_.folder, Anonymiser(project_).caseName(id_), "--json");
        QCOMPARE(found.json().at(0).at("case").get<std::string>(), id_);
        QCOMPARE(test::runCli({"pseudonyms", project_.folder, "PS-0000-0000"}).status, 1);
        RUN_CLI(imported, "import-bundle", project_.folder, scratch_ / "default/case.zip",
                "--json");
        QCOMPARE(imported.json().at("case").get<std::string>(), id_);
        QCOMPARE(imported.json().at("new_annotations").get<int>(), 0);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::IdentifiersTest)
#include "identifiers_test.moc"
