#include "core/cohort/pseudonyms.h"
#include "core/io/files.h"
#include "tests/support/checks.h"

#include <QRegularExpression>

#include <future>
#include <set>

namespace stainscope {

class PseudonymsTest : public QObject {
    Q_OBJECT

    static Project projectIn(const std::filesystem::path& folder) {
        const auto made = [](const std::string& id, const std::string& file) {
            return Case{.id = id,
                        .label = "Sjogren",
                        .slides = {{.stain = "CD3", .path = "/lab/slides/" + file}}};
        };
        Project project{.folder = folder,
                        .cases = {made("S24-1234", "Positive/S24-1234_CD3.svs"),
                                  made("12", "Positive/12_CD3.svs"),
                                  made("007", "Doe/scan 20240117993.ndpi"),
                                  made("Müller_Anna", "Ward 7b/CD3.svs"),
                                  made("P16", "P16_CD3.svs"), made("患者甲", "患者甲_CD3.svs")}};
        for (const char* id : {"01", "100", "P017"})
            project.cases.push_back(made(id, std::string(id) + "_CD3.svs"));
        project.cases[2].columns = {{"filename", "Tumor_001.svs"}};
        project.cases[0].columns = {{"Patient name", "Jane Roe"}, {"site", "lip"}};
        project.cases[4].slides.push_back({.stain = "p16", .path = "/lab/slides/P16_p16.svs"});
        return project;
    }

private Q_SLOTS:
    void aPseudonymIsStableAndBelongsToItsProject() {
        const test::ScratchFolder first;
        const test::ScratchFolder second;
        const Project project = projectIn(first.path());
        const std::string name = Anonymiser(project).caseName("007");
        QVERIFY(QRegularExpression(R"(^PS-\w{4}-\w{4}$)").match(name.c_str()).hasMatch());
        std::filesystem::remove_all(first / "cache");
        QCOMPARE(Anonymiser(project).caseName("007"), name);
        QCOMPARE_NE(Anonymiser(project).caseName("12"), name);
        QCOMPARE_NE(Anonymiser(projectIn(second.path())).caseName("007"), name);

        QCOMPARE(
            caseOfPseudonym(project, QString(name.c_str()).toLower().remove('-').toStdString()),
            "007");
        QVERIFY(!caseOfPseudonym(project, "PS-0000-0000"));
    }

    void racersAgreeOnOneKey() {
        const test::ScratchFolder folder;
        std::vector<std::future<std::string>> racers;
        for (int racer = 0; racer < 6; ++racer)
            racers.push_back(std::async(std::launch::async, [&] {
                return Anonymiser(projectIn(folder.path())).caseName("12");
            }));
        std::set<std::string> names;
        for (auto& racer : racers)
            names.insert(racer.get());
        QCOMPARE(names.size(), 1);
    }

    void aDamagedKeyIsNeverReplaced() {
        const test::ScratchFolder folder;
        const std::string damaged = R"({"format_version": 1, "key": "00"})";
        writeFile(folder / "pseudonym-key.json", damaged);
        VERIFY_ERROR(Anonymiser(projectIn(folder.path())), "pseudonym-key.json is damaged");
        QCOMPARE(readFile(folder / "pseudonym-key.json"), damaged);
    }

    void textLosesIdentifiersAndKeepsItsSense_data() {
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* text, const QString& expected = {}) {
            QTest::newRow(text) << (expected.isEmpty() ? text : expected);
        };
        add("See S24-1234.", "See PS.");
        add("s24 1234, S241234 and xS24_1234y", "PS, PS and xPSy");
        add("like 007, unlike 1007 or 0.007", "like PS, unlike 1007 or 0.007");
        add("12 foci in case 12", "12 foci in case PS");
        add("patient P16 is p16 positive", "patient PS is p16 positive");
        add("MULLER anna; Frau Müller", "PS; Frau [removed]");
        add("参见患者甲的切片", "参见PS的切片");
        add("Jane Roe's lip", "[removed]'s lip");
        add("from Doe, ward 7B, no. 20240117993", "from [removed], [removed], no. [removed]");
        add("Cannot open /lab/my slides/a b.svs: damaged.", "Cannot open [removed]: damaged.");
        add("in /home/John Poe/models/m.zip, then", "in [removed], then");
        add(R"(on C:\Users\poe\x and \\nas\path)", "on [removed]");
        add("CD3+/CD4+/CD8- cells in 10%/20%/30%");
        add("2027-01-04: 12 CD3, 112 CD3, lymphoid 100%, Tumor");
        add("P017A and P017b, not P0171", "PSA and PSb, not P0171");
        add("copied from other.ndpi today", "copied from [removed] today");
        add("Positive slides: CD3/CD20 3 /4, 50 cells/mm²/field, Sjogren, 1234 µm");
    }

    void textLosesIdentifiersAndKeepsItsSense() {
        QFETCH(const QString, expected);
        const test::ScratchFolder folder;
        const std::string text = QTest::currentDataTag();
        const Project project = projectIn(folder.path());
        QCOMPARE(QString::fromStdString(Anonymiser(project).scrubbed(text))
                     .replace(QRegularExpression(R"(PS-\w{4}-\w{4})"), "PS"),
                 expected);
        QCOMPARE(Anonymiser(project, Naming::RealIds).scrubbed(text), text);
    }

    void aTablesOrderTellsNothing() {
        const test::ScratchFolder folder;
        const Project project = projectIn(folder.path());
        ResultTable table{.header = {"note", "case"}};
        for (const Case& entry : project.cases)
            table.rows.push_back({"as 007", entry.id});
        const Anonymiser anonymiser(project);
        const auto rows = anonymiser.scrubbed(table).rows;
        QVERIFY(std::ranges::is_sorted(rows));
        for (const auto& row : rows) {
            QCOMPARE(std::get<std::string>(row[0]), "as " + anonymiser.caseName("007"));
            QVERIFY(caseOfPseudonym(project, std::get<std::string>(row[1])));
        }
    }

    void readersAndTimesStay() {
        const test::ScratchFolder folder;
        const ResultTable table{{"reader", "time"}, {{"Jane Poe", "2027-01-04T10:00:00.007Z"}}};
        QCOMPARE(Anonymiser(projectIn(folder.path())).scrubbed(table).rows, table.rows);
    }

    void aRealIdMakesOneFilesName() {
        const Anonymiser real({}, Naming::RealIds);
        QCOMPARE(real.fileName("../../etc/x", "_C:D.h5"), "_._.._etc_x_C_D.h5");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::PseudonymsTest)
#include "pseudonyms_test.moc"
