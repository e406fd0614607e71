#include "core/cohort/file_naming.h"
#include "tests/support/checks.h"

namespace stainscope {

class FileNamingTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void readsNames_data() {
        QTest::addColumn<QString>("pattern");
        QTest::addColumn<QString>("expected");
        const auto add = [](const char* file, const char* expected, const char* pattern = "") {
            QTest::newRow(file) << pattern << expected;
        };
        add("P1_HE.svs", "P1|H&E");
        add("P1_h-e.svs", "P1|H&E");
        add("P1_H_E.svs", "P1|H&E");
        add("P1-CD3.svs", "P1|CD3");
        add("P1_cd-20.ome.tif", "P1|CD20");
        add("P1_CD_20.svs", "P1|CD20");
        add("P1_CD20_2.svs", "P1|CD20");
        add("P1_CD3-2.svs", "P1|CD3");
        add("P1_CD3 (1).svs", "P1|CD3");
        add("P16_proSPC.svs", "P16|proSPC");
        add("study-P53.svs", "study-P53|H&E");
        add("TCGA-HE-7128.svs", "TCGA-HE-7128|H&E");
        add("St. Mary_07 b_proSPC.jpg", "St. Mary_07 b|proSPC");
        add("breast01.jpg", "breast01|H&E");
        add("case_001.jpg", "case_001|H&E");
        add("case_1.jpg", "case_1|H&E");
        add("患者/KI67.ndpi", "患者|Ki67");
        add("2026/P1/CD3_2.svs", "P1|CD3");
        add("Smith/Smith-CD3.svs", "Smith|CD3");
        add("P16/P16.svs", "P16|H&E");
        add("Smith/CD3_Smith.svs", "Smith|CD3");
        add("batch/cd3-007-b.svs", "007-b|CD3", "{stain}-{patient}");
        add("007/scan_HE.svs", "007|H&E", "{patient}/*_{stain}.svs");
        add("007_CD3_2024_01.svs", "007|CD3", "{patient}_{stain}_*");
        add("a_b_c.tif", "a_b_c|H&E", "{patient}");
    }

    void readsNames() {
        QFETCH(const QString, pattern);
        QFETCH(const QString, expected);
        const auto name = nameSlides({QTest::currentDataTag()}, pattern.toStdString()).front();
        QVERIFY(name);
        QCOMPARE(QString::fromStdString(name->patient + '|' + name->stain), expected);
    }

    void aNumberedSlideJoinsTheFirst() {
        const auto names = nameSlides({"007_ER.h5", "007_ER_2.h5"});
        QCOMPARE(names[1], (SlideName{"007", "ER"}));
    }

    void asksRatherThanMergeOrSplitPatients() {
        VERIFY_ERROR(nameSlides({"batch1/P7_HE.svs"}), R"("batch1" or "P7")");
        VERIFY_ERROR(nameSlides({"007_CD20_rescan.svs"}), "{patient}_{stain}_*");
        VERIFY_ERROR(nameSlides({"study_HE_001.svs"}), "not clear whose");
        VERIFY_ERROR(nameSlides({"HE/007.svs"}), "{stain}/{patient}");
        VERIFY_ERROR(nameSlides({"benign/img01.svs", "benign/img02.svs"}), "one patient");
        VERIFY_ERROR(nameSlides({"a/001/HE.svs", "b/001/HE.svs"}), "one patient or two");
        VERIFY_ERROR(nameSlides({"7_a_b_c.svs"}, "{patient}_{stain}_*"), R"("7_a" or "7")");
    }

    void passesOverWhatDoesNotFit() { QVERIFY(!nameSlides({"plain.svs"}, "{stain}-{patient}")[0]); }

    void refusesAPatternWithoutAPatient() {
        VERIFY_ERROR(nameSlides({}, "{stain}"), "{patient} once");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::FileNamingTest)
#include "file_naming_test.moc"
