#include "core/io/files.h"
#include "tests/support/checks.h"
#include "tests/support/export_search.h"
#include "tests/support/feature_cohort.h"
#include "tests/support/people_work.h"
#include "tests/support/trained_project.h"
#include "tests/viz/report/text_probe.h"
#include "viz/charts/measure_charts.h"
#include "viz/figures/panel_sheet.h"
#include "viz/figures/save_figure.h"
#include "viz/graph/graph_figure.h"
#include "viz/report/report.h"
#include "viz/stack/stack_figure.h"
#include "viz/view/scene_figure.h"

#include <QXmlStreamReader>

namespace stainscope {
namespace {

constexpr auto markup = "<b>x</b>&amp;<img src='a'/>";

void trainBriefly(const Project& project, const std::string& architecture) {
    TrainingRequest request{.modelName = architecture,
                            .settings = nn::presetSettings(architecture, "default"),
                            .foldCount = 2,
                            .networksPerTestSet = 1};
    request.settings.maxEpochs = 1;
    request.settings.nuclei.perStep = request.settings.nuclei.maxPerCase = 100;
    trainModel(project, request, {});
}

/// Set STAINSCOPE_TEST_OUTPUT to a folder to look at what the tests drew.
void keep(const std::string& name, std::string_view bytes) {
    if (const QString folder = qEnvironmentVariable("STAINSCOPE_TEST_OUTPUT"); !folder.isEmpty())
        writeFile(toPath(folder) / name, bytes);
}

/// All its words, or the first fault of its layout.
QString proofRead(const Report& report, const std::string& name) {
    if (qEnvironmentVariableIsSet("STAINSCOPE_TEST_OUTPUT"))
        keep(name + ".pdf", reportPdf(report));
    QString words;
    for (const Figure& page : report.pages) {
        const test::TextProbe probe(page);
        if (QString fault = probe.fault(40); !fault.isEmpty())
            return fault;
        for (const auto& text : probe.texts())
            if (text.points < 5)
                return "Illegible: " + text.words;
        if (!probe.words().contains("For research use only"))
            return "A page does not say what it is for.";
        words += probe.words() + ' ';
    }
    return words;
}

} // namespace

#define VERIFY_SAYS(words, ...) \
    for (const char* phrase : {__VA_ARGS__}) \
    QVERIFY2((words).contains(phrase), qPrintable(phrase + (" is not in: " + (words).left(300))))

class ReportTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;
    Project project_;

    QString caseWords(const std::string& caseId, const std::string& model,
                      QPageSize::PageSizeId paper = QPageSize::A4) {
        return proofRead(
            layOutReport(gatherCaseReport(project_, caseId, {.modelName = model}), paper),
            caseId + '-' + model);
    }

private Q_SLOTS:
    void initTestCase() {
        project_ = test::trainedProject(scratch_.path());
        trainBriefly(project_, "abmil");
        const auto addCase = [&](const std::string& id, const std::vector<std::string>& stains) {
            Case& added = project_.cases.emplace_back(id);
            const phantom::CaseSpec spec{.seed = stains.size(),
                                         .positive = true,
                                         .stains = stains,
                                         .sideMicrons = 900,
                                         .mpp = 2};
            for (const auto& section : phantom::writeCase(spec, scratch_ / "slides", id).sections)
                added.slides.push_back({.stain = section.stain, .path = section.path});
        };
        addCase("one", {"H&E"});
        addCase("nine", {"H&E", "CD3", "CD20", "CD138", "CD21"});
        auto& slides = project_.cases.back().slides;
        for (const char* stain : {"CD68", "Ki67", "Cytokeratin 7", "IgG4"})
            slides.push_back({.stain = stain, .path = slides[slides.size() - 4].path});

        for (const char* id : {"one", "nine"}) {
            test::read(project_, id, "Reader A", "foci", "Dense periductal infiltrate.");
            test::annotate(project_, id, "Gland", {90, 90, 270, 270});
            test::annotate(project_, id, "Focus", {150, 150, 60, 60}, "Largest", "By a duct.");
        }
    }

    void aCaseHasEveryPartWithOneStainAndWithNine_data() {
        QTest::addColumn<bool>("onLetter");
        QTest::newRow("one") << true;
        QTest::newRow("nine") << false;
    }

    void aCaseHasEveryPartWithOneStainAndWithNine() {
        QFETCH(const bool, onLetter);
        const QString words =
            caseWords(QTest::currentDataTag(), "m", onLetter ? QPageSize::Letter : QPageSize::A4);
        VERIFY_SAYS(words, "Synthetic", "Model's verdict", "Reader A", "periductal", "2 of 4",
                    "Focus score", "By a duct.", "Where the model looked", "µm", "Top patches",
                    "against the cohort", "This case", "Stain interaction", "Layer 4:", "builtin",
                    "pooling ratio 0.7", "by Stainscope 0.");
        VERIFY_SAYS(words, onLetter ? "The case lacks CD20" : "not trained on");
    }

    void aComparatorAndNoModelShowWhatThereIs() {
        const QString compared = caseWords("p1", "abmil");
        VERIFY_SAYS(compared, "Model's verdict", "Top patches");
        QVERIFY(!compared.contains("graph by layer"));
        const QString alone = caseWords("one", "");
        VERIFY_SAYS(alone, "Reader A", "Slide", "Provenance", "Synthetic");
        QVERIFY(!alone.contains("verdict"));
    }

    void aModelOfNucleiShowsNuclei() {
        trainBriefly(project_, "k-mil");
        const QString words = caseWords("p1", "k-mil");
        VERIFY_SAYS(words, "Model's verdict", "Top nuclei", "pixels around nuclei");
    }

    void featuresAloneAreEnough() {
        const Project features = test::FeatureCohort{.patients = 12}.write(scratch_ / "features");
        trainBriefly(features, "bioxcpath");
        const QString words = proofRead(
            layOutReport(gatherCaseReport(features, "patient001", {.modelName = "bioxcpath"})),
            "features");
        VERIFY_SAYS(words, "features only", "Stain interaction", "graph by layer");
        QVERIFY(!words.contains("Synthetic") && !words.contains("Top patches"));
    }

    void aMissingSlideIsSaidAndNotNamed() {
        Project broken = project_;
        broken.cases[2].slides[1].path = scratch_ / "moved away/p2_CD20.tif";
        const QString words =
            proofRead(layOutReport(gatherCaseReport(broken, "p2", {.modelName = "m"})), "missing");
        VERIFY_SAYS(words, "CD20 slide could not be opened", "There is none.", "Aligned stains");
        QVERIFY(!words.contains("away") && !words.contains("p2"));
    }

    void longNotesInAnyScriptRunOnAsText() {
        const std::string comment =
            (markup + QString(" Ωμέγα ткань ملاحظة הערה\n").repeated(3) +
             QString("lymphocytes ").repeated(900) + QString(300, 'W') + " END")
                .toStdString();
        test::read(project_, "p3", markup, "foci", comment);
        test::annotate(project_, "p3", markup, {9, 9, 99, 99}, markup, comment);
        const Report report = layOutReport(gatherCaseReport(project_, "p3", {}));
        const QString words = proofRead(report, "notes");
        VERIFY_SAYS(words, markup, "ткань", "END");
        QCOMPARE(words.count("lymphocytes"), 1800);
        QCOMPARE_GT(words.count("Name and note"), 1);
        QVERIFY(
            test::pdfText(QByteArray::fromStdString(reportPdf(report))).contains("<b>x</b>&amp;"));
    }

    void theCohortHasResultsReadersAndEveryCase() {
        const QString words =
            proofRead(layOutReport(gatherCohortReport(project_, {.modelName = "m"})), "cohort");
        VERIFY_SAYS(words, "Cohort of 12", "test results", "AUC", "Stain interaction",
                    "(in training)", "Reader A: foci", "Readers against the model", "Provenance",
                    "Synthetic");
        for (const Case& entry : project_.cases)
            QVERIFY(words.contains(Anonymiser(project_).caseName(entry.id).c_str()));
        const QString alone =
            proofRead(layOutReport(gatherCohortReport(project_, {})), "cohort-alone");
        VERIFY_SAYS(alone, "Focus score", "Synthetic");
    }

    void panelsKeepTheirTextLegibleAtAJournalsWidth_data() {
        QTest::addColumn<double>("millimetres");
        QTest::newRow("single") << 89.0;
        QTest::newRow("double") << 183.0;
    }

    void panelsKeepTheirTextLegibleAtAJournalsWidth() {
        QFETCH(const double, millimetres);
        const CaseReport content = gatherCaseReport(project_, "p1", {.modelName = "m"});
        const Analysis& analysis = *content.analysis;
        const auto patches = std::make_shared<CasePatches>(analysis.patches);
        const auto heatmap =
            makeHeatmap(analysis.explanation, *patches, {HeatmapChoice::Kind::Contribution});
        constexpr std::array shown{Measure::StainAttention, Measure::StainInteraction};
        const PanelSheet sheet = panelSheet(
            {captioned(sceneFigure(wholeCaseScene(content.slides, patches, heatmap)), markup,
                       "a\x01z"),
             caseChartFigure(analysis, shown, {}),
             stackFigure(std::make_shared<SectionStack>(stackSections(content.slides, *patches)),
                         std::make_shared<ShownGraph>(showGraph(analysis, {})), {}),
             graphFigure(content.slides, analysis)},
            {.millimetres = millimetres});
        const std::string svg = encodeFigure("panels.svg", sheet.figure);
        keep(std::format("panels-{}.pdf", QTest::currentDataTag()),
             encodeFigure("a.pdf", sheet.figure));
        keep(std::format("panels-{}.svg", QTest::currentDataTag()), svg);

        VERIFY_NEAR(sheet.figure.size.width() / figurePointsPerInch * 25.4, millimetres, 1e-6);
        const test::TextProbe probe(sheet.figure);
        QCOMPARE(probe.fault(), "");
        QCOMPARE_GE(sheet.labelPoints, 6);
        for (const auto& text : probe.texts())
            QVERIFY2(text.points >= 5, qPrintable(text.words));

        QStringList texts;
        QXmlStreamReader reader(QByteArray::fromStdString(svg));
        while (!reader.atEnd())
            if (reader.readNext() == QXmlStreamReader::StartElement && reader.name() == u"text")
                texts << reader.readElementText().trimmed();
        QVERIFY2(!reader.hasError(), qPrintable(reader.errorString()));
        for (const char* wanted : {"A", "B", "C", "D", "CD20", "Stain attention"})
            QVERIFY2(texts.contains(wanted), wanted);
        QVERIFY(texts.join("").contains("<b>x</b>&amp;"));
    }
};

} // namespace stainscope

QTEST_MAIN(stainscope::ReportTest)
#include "report_test.moc"
