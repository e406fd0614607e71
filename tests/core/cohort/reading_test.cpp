#include "core/cohort/reading/agreement.h"
#include "core/cohort/reading/reading_files.h"
#include "core/cohort/reading/reading_store.h"
#include "core/cohort/reading/reading_table.h"
#include "core/io/files.h"
#include "core/stats/draw.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <memory>
#include <thread>

namespace stainscope {

class ReadingTest : public QObject {
    Q_OBJECT

    std::unique_ptr<test::ScratchFolder> folder_;
    Project project_;
    ScoreSheet synovium_;

    void score(const std::string& reader, const ScoreSheet& sheet, const std::string& item,
               int value) const {
        changeDraft(project_, "a", reader,
                    [&](Assessment& draft) { draft.setScore(sheet, item, value); });
    }

    void commit(const std::string& id, const std::string& reader, const std::string& diagnosis) {
        Assessment assessment = changeDraft(project_, id, reader, [&](Assessment& draft) {
                                    draft.diagnosis = diagnosis;
                                }).current();
        commitReading(project_, id, reader, assessment);
    }

private Q_SLOTS:
    void init() {
        folder_ = std::make_unique<test::ScratchFolder>();
        project_ = {.folder = folder_->path(), .cases = {{.id = "a"}, {.id = "A"}, {.id = "../c"}}};
        synovium_ = loadScoreSheets(project_).sheets.at(0);
    }

    void theShippedSheetScoresSynovium() {
        QStringList names;
        for (const ScoreItem& item : synovium_.items) {
            names << QString::fromStdString(item.name);
            QVERIFY(item.lowest == 0 && item.highest() == 4);
        }
        QCOMPARE(names.join(','), "CD3,CD20,CD68 lining,CD68 sublining,CD138");
    }

    void aBadSheetIsNamedWithItsMistake_data() {
        QTest::addColumn<QString>("text");
        QTest::addColumn<QString>("words");
        const QString item = R"({"title": "T", "levels": ["no", "yes"], "items": [%1]})";
        QTest::newRow("syntax") << "{" << "not valid JSON";
        QTest::newRow("list") << "[]" << "not a JSON object";
        QTest::newRow("newer") << R"({"format_version": 2})" << "format version 2";
        QTest::newRow("untitled") << "{}" << "no \"title\"";
        QTest::newRow("empty") << item.arg("") << "1 to 100 items";
        QTest::newRow("misspelt") << item.arg(R"({"name": "x", "lowset": 1})") << "\"lowset\"";
        QTest::newRow("twice") << item.arg(R"({"name": "x"}, {"name": "X"})") << "two items";
        QTest::newRow("two digits") << item.arg(R"({"name": "x", "lowest": 9})") << "0 to 9";
        QTest::newRow("fraction") << item.arg(R"({"name": "x", "lowest": 0.5})") << "whole number";
        QTest::newRow("numbers") << item.arg(R"({"name": "x", "levels": [0, 1]})") << "of texts";
    }

    void aBadSheetIsNamedWithItsMistake() {
        QFETCH(QString, text);
        QFETCH(QString, words);
        writeFile(*folder_ / "sheets/bad.json", text.toStdString());
        const auto [sheets, problems] = loadScoreSheets(project_);
        QCOMPARE(sheets, std::vector{synovium_});
        QVERIFY(problems.at(0).contains("bad.json"));
        QVERIFY2(problems[0].contains(words.toStdString()), problems[0].c_str());
    }

    void aReadingKeepsItsMeaningWhenTheSheetChanges() {
        score("Ann", synovium_, "CD3", 4);
        commit("a", "Ann", "x");
        ScoreSheet changed = synovium_;
        changed.items[0].levels = {"absent", "present"};
        writeJson(*folder_ / "new.json", toJson(changed));
        addScoreSheet(project_, *folder_ / "new.json");
        QCOMPARE(loadScoreSheets(project_).sheets, std::vector{changed});
        VERIFY_ERROR(score("Bo", changed, "CD3", 4), "no score 4");
        score("Bo", changed, "CD3", 1);
        commit("a", "Bo", "x");

        const FilledSheet first = loadReadings(project_, "a").at(0).assessment.sheets.at(0);
        QCOMPARE(first.sheet.items[0].meaning(first.scores.at("CD3")), "Marked");
        const ResultTable table = readingsTable(loadReaderRecords(project_).records);
        QCOMPARE(table.header.back(), "Synovium: CD3 (form 2)");
        QCOMPARE(std::get<double>(table.rows.at(1).back()), 1);
        QVERIFY(std::isnan(std::get<double>(table.rows[0].back())));
    }

    void anAmendmentKeepsTheBlindOriginal() {
        VERIFY_ERROR(commit("a", "Ann", " "), "no diagnosis");
        commit("a", "Ann", "x");
        addExposure(project_, " ANN", {.model = {"a", "A"}});
        commit("a", "ann", "y");
        commit("A", "Ann", "x");
        commit("A", "Bo", "x");
        commit("../c", "Ann", "x");

        const auto records = loadReaderRecords(project_).records;
        QCOMPARE(records.size(), 4U);
        QCOMPARE(records[0].readings.size(), 2U);
        QCOMPARE(records[0].blindReading()->assessment.diagnosis, "x");
        QVERIFY(!records[0].readings[1].blind && !records[0].draft);
        QVERIFY(!records[1].blindReading());
        QVERIFY(records[2].blindReading() && records[3].blindReading());

        const auto groups = compareReadings(records, {"X", "Y"}, {{"a", "Y"}, {"A", "X"}});
        using Counts = std::vector<std::vector<std::size_t>>;
        QCOMPARE(groups.size(), 3U);
        QCOMPARE(groups[0].condition, "Blind");
        QCOMPARE(groups[0].counts(), (Counts{{0, 1}, {0, 0}}));
        QCOMPARE(groups[1].condition, "Not blind");
        QCOMPARE(groups[1].counts(), (Counts{{1, 0}, {0, 1}}));
        QCOMPARE(groups[2].reader, "Bo");
    }

    void writersAtOnceLoseNothing() {
        {
            std::vector<std::jthread> writers;
            for (const char* reader : {"Ann", "Bo"}) {
                for (const ScoreItem& item : synovium_.items)
                    writers.emplace_back([=, this] { score(reader, synovium_, item.name, 2); });
            }
        }
        const auto records = loadReaderRecords(project_).records;
        QCOMPARE(records.size(), 2U);
        for (const ReaderRecord& record : records)
            QCOMPARE(record.draft->sheets.at(0).scores.size(), 5U);
    }

    void aFileThatCannotBeReadIsNamedAndNeverReplaced() {
        commit("a", "Ann", "x");
        commit("A", "Ann", "x");
        const auto file = jsonFilesIn(*folder_ / "readings" / fileKey("a")).at(0);
        nlohmann::json stored = readJson(file);
        stored["format_version"] = 2;
        writeJson(file, stored);
        VERIFY_ERROR(commit("a", "Ann", "y"), "format version 2");
        QCOMPARE(readJson(file), stored);
        const auto [records, problems] = loadReaderRecords(project_);
        QCOMPARE(records.size(), 1U);
        QVERIFY(problems.at(0).contains(file.string()));
    }

    void importedReadingsAreCheckedAndAddedOnce() {
        score("Ann", synovium_, "CD3", 3);
        commit("a", "Ann", "x");
        const auto readings = loadReadings(project_, "a");
        nlohmann::json stored = readingsToJson(readings);
        importReadings(project_, "A", readingsFromJson(stored, "bundle"));
        importReadings(project_, "A", readings);
        QCOMPARE(loadReadings(project_, "A"), readings);
        stored["readings"][0]["sheets"][0]["scores"]["CD3"] = 5;
        VERIFY_ERROR(readingsFromJson(stored, "bundle"), "bundle is damaged");
    }

    void kappaOfKnownTables() {
        // 70% agree, and 50% would by chance. Wilson's interval of 35 in 50 is 0.5625 to 0.8090.
        const Kappa kappa = cohensKappa({{20, 5}, {10, 15}});
        VERIFY_NEAR(kappa.value, 0.4, 1e-12);
        VERIFY_NEAR(kappa.low, 0.125, 1e-3);
        VERIFY_NEAR(kappa.high, 0.618, 1e-3);
        QCOMPARE(cohensKappa({{0, 2}, {2, 0}}).value, -1);
        QCOMPARE_LT(cohensKappa({{2, 0}, {0, 2}}).low, 0.1);
        QVERIFY(std::isnan(cohensKappa({{3, 0}, {0, 0}}).value));
        QVERIFY(std::isnan(cohensKappa({}).value));
    }

    void kappasIntervalHoldsTheTruth() {
        std::mt19937_64 engine;
        for (const int cases : {20, 100}) {
            for (const std::size_t percent : {30, 60, 90}) {
                int held = 0;
                for (int trial = 0; trial < 2000; ++trial) {
                    // A rater who copies the other that often, and else guesses, has that kappa.
                    std::vector<std::vector<std::size_t>> counts{{0, 0}, {0, 0}};
                    const auto guess = [&] { return drawBelow(10, engine) < 3 ? 1 : 0; };
                    for (int each = 0; each < cases; ++each) {
                        const int first = guess();
                        ++counts[first][drawBelow(100, engine) < percent ? first : guess()];
                    }
                    const Kappa kappa = cohensKappa(counts);
                    held += kappa.low * 100 <= percent && percent <= kappa.high * 100 ? 1 : 0;
                }
                qInfo() << cases << "cases, kappa" << percent << "%: held in" << held << "of 2000";
                QCOMPARE_GE(held, 1860);
            }
        }
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::ReadingTest)
#include "reading_test.moc"
