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
        add("P1_cd-20.ome.tif", "P1|CD20");
        add("P1_CD_20.svs", "P1|CD20");
        add("P1_CD20_2.svs", "P1|CD20");
        add("St. Mary_07 b_proSPC.jpg", "St. Mary_07 b|proSPC");
        add("breast01.jpg", "breast01|H&E");
        add("case_001.jpg", "case_001|H&E");
        add("患者/KI67.ndpi", "患者|Ki67");
        add("2026/P1/CD3_2.svs", "P1|CD3");
        add("P1/P1_CD3.svs", "P1|CD3");
        add("P1/P1.svs", "P1|H&E");
        add("batch/cd3-007.svs", "007|CD3", "{stain}-{patient}");
        add("007/scan_HE.svs", "007|H&E", "{patient}/*_{stain}.svs");
        add("a_b_c.tif", "a_b_c|H&E", "{patient}");
    }

    void readsNames() {
        QFETCH(const QString, pattern);
        QFETCH(const QString, expected);
        const auto name = FileNaming(pattern.toStdString()).read(QTest::currentDataTag());
        QVERIFY(name);
        QCOMPARE(QString::fromStdString(name->patient + '|' + name->stain), expected);
    }

    void asksWhenTwoPatientsAreNamed() {
        VERIFY_ERROR(FileNaming().read("batch1/P7_HE.svs"), R"("batch1" or "P7")");
    }

    void passesOverWhatDoesNotFit() { QVERIFY(!FileNaming("{stain}-{patient}").read("plain.svs")); }

    void refusesAPatternWithoutAPatient() { VERIFY_ERROR(FileNaming("{stain}"), "{patient} once"); }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::FileNamingTest)
#include "file_naming_test.moc"
