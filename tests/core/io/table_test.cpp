#include "core/io/files.h"
#include "core/io/table.h"
#include "tests/support/checks.h"

namespace stainscope {

using Rows = std::vector<std::vector<std::string>>;

class TableTest : public QObject {
    Q_OBJECT

    TextTable read(std::string_view text) {
        writeFile(folder_ / "table.csv", text);
        return readTable(folder_ / "table.csv");
    }

    test::ScratchFolder folder_;

private Q_SLOTS:
    void readsTablesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("text");
        const auto add = [](const char* name, const QByteArray& text) {
            QTest::newRow(name) << text;
        };
        add("clean", "patient,label\n007,Sjögren\nb,\"x, y\"\n");
        add("semicolons", "patient;label\n007;Sjögren\nb;x, y");
        add("tabs and CRLF", "patient\tlabel\r\n007\tSjögren\r\nb\tx, y\r\n");
        add("byte-order mark", "\xEF\xBB\xBFpatient,label\n007,Sjögren\nb,\"x, y\"\n");
        add("title", "Cohort 2026\n\npatient,label\n007,Sjögren\nb,\"x, y\"\n");
        add("padded title", "Cohort;\npatient;label\n007;Sjögren\n;\nb;x, y\n");
        add("spaces", " patient , label\n 007 ,Sjögren \n\n\nb,\"x, y\"\n");
        add("decomposed accent", "patient,label\n007,Sjo\u0308gren\nb,\"x, y\"\n");
        add("UTF-16", QStringEncoder(QStringEncoder::Utf16LE, QStringEncoder::Flag::WriteBom)(
                          u"patient\tlabel\n007\tSjögren\nb\tx, y\n"));
    }

    void readsTablesAsPeopleSaveThem() {
        QFETCH(const QByteArray, text);
        const TextTable table = read(text.toStdString());
        QCOMPARE(table.findColumn("PATIENT"), 0);
        QCOMPARE(table.findColumn("label"), 1);
        QCOMPARE(table.rows, (Rows{{"007", "Sjögren"}, {"b", "x, y"}}));
    }

    void findsTheHeaderOfAWiderTable() {
        QCOMPARE(read("Export,2026,\npatient,label,fold\n1,a,1\n2,b,2\n").findColumn("fold"), 2);
        QCOMPARE(read(",patient,label\n0,1,a\n1,2,b\n").findColumn("label"), 2);
    }

    void namesWhatIsWrong() {
        VERIFY_ERROR(read("a,b\n1,Sj\xF6gren\n"), "CSV UTF-8");
        VERIFY_ERROR(read("a,b\n1,\"5 mm\n2,x\n"), "never closed");
        VERIFY_ERROR(read("a,A\n1,2\n").findColumn("a"), "more than one column");
        VERIFY_ERROR(read(""), "no columns");
        VERIFY_ERROR(read("a,b\n1,2\n3,4\n5,6,7\n"), "starts with \"5\"");
        VERIFY_ERROR(readTable(folder_ / "absent.csv"), "absent.csv");
    }

    void writesTextThatStaysText() {
        const ResultTable table{{"name", "value"},
                                {{"=SUM(A1)", -1.5}, {"a \"b\", c", std::nan("")}}};
        QCOMPARE(toCsv(table), "name,value\n'=SUM(A1),-1.5\n\"a \"\"b\"\", c\",\n");
    }

    void namesNeverBecomePaths() { QCOMPARE(safeFileName("../a\\b:c.h5"), "_._a_b_c.h5"); }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::TableTest)
#include "table_test.moc"
