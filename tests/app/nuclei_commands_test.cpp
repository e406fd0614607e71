#include "tests/core/tissue/drawn_cells.h"
#include "tests/support/checks.h"
#include "tests/support/command_line.h"

namespace stainscope {

class NucleiCommandsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void nucleiAreDetectedLimitedImportedExportedAndForgotten() {
        const test::ScratchFolder folder;
        const auto project = folder / "project";
        makeFolder(folder / "slides");
        test::slideOfLymphocytes(120, 0.5)
            ->read(0, {0, 0, 240, 240})
            .save(toQString(folder / "slides/anna_HE.png"));
        RUN_CLI(made, "init", project, "--slides", folder / "slides", "--mpp", "0.5", "--encoder",
                "builtin");
        RUN_CLI(whole, "nuclei", "detect", project, "--json");
        QCOMPARE(whole.json()[0]["nuclei"].get<int>(), 16);

        writeFile(folder / "region.geojson",
                  R"({"type": "Feature", "properties": {}, "geometry": {"type": "Polygon",
                      "coordinates": [[[0,0],[100,0],[100,100],[0,100],[0,0]]]}})");
        RUN_CLI(limited, "nuclei", "detect", project, "--case", "anna", "--regions",
                folder / "region.geojson", "--json");
        QCOMPARE(limited.json()[0]["nuclei"].get<int>(), 4);

        writeFile(folder / "cells.csv", "image,x,y,class\nanna,20,20,=T\nanna,80,80,B\nbert,1,1,B");
        RUN_CLI(imported, "nuclei", "import", project, folder / "cells.csv", "--microns");
        QVERIFY(imported.messages.contains("match no slide: bert (1)"));
        RUN_CLI(exported, "nuclei", "export", project, "--out", folder / "out", "--json");
        const std::string file = exported.json()[0]["file"];
        const std::string table = readFile(file);
        QVERIFY(table.contains(",40,40,'=T,") && !table.contains(",160,160,"));
        QVERIFY(!(file + table).contains("anna"));

        QCOMPARE_NE(test::runCli({"nuclei", "forget", project}).status, 0);
        RUN_CLI(forgotten, "nuclei", "forget", project, "--all");
        RUN_CLI(again, "nuclei", "detect", project, "--whole-slide", "--json");
        QCOMPARE(again.json(), whole.json());
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::NucleiCommandsTest)
#include "nuclei_commands_test.moc"
