#include "ui/export/report_commands.h"

#include "core/io/files.h"
#include "ui/annotations/annotation_panel.h"
#include "ui/annotations/annotation_set.h"
#include "ui/document/document.h"
#include "ui/document/reading_desk.h"
#include "ui/export/figure_saving.h"
#include "ui/review/case_page.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "ui/window/workbench.h"
#include "viz/report/report.h"

#include <QDesktopServices>
#include <QMenu>
#include <QMessageBox>
#include <QPushButton>
#include <QUrl>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

struct Text {
    Q_DECLARE_TR_FUNCTIONS(ReportCommands)
};

struct Export {
    QString title;
    QString filter;
    /// Those whose verdicts it shows.
    std::vector<std::string> judgedCases;
    /// It may have to run the encoder.
    bool isHeavy = false;
    std::function<std::string(const Progress&)> make;
};

/// Exports read people's work from disk, so what is on its way there goes first.
void afterPendingWrites(Workbench& bench, const std::function<void()>& proceed) {
    if (AnnotationSet& set = bench.frame()->findChild<CasePage*>()->annotations(); !set.saveNow())
        return bench.warn(unsavedText(set));
    const Document& document = bench.document();
    document.jobs().start(
        Lane::Write, {}, bench.frame(), [](const Progress&) {},
        [&document, proceed, folder = document.project().folder] {
            if (document.project().folder == folder)
                proceed();
        });
}

void write(Workbench& bench, const Export& wanted, const fs::path& path) {
    Document& document = bench.document();
    document.noteModelShown(wanted.judgedCases);
    document.jobs().start(
        wanted.isHeavy ? Lane::Inference : Lane::Quick, wanted.title, bench.frame(),
        [make = wanted.make, path](const Progress& progress) { writeFile(path, make(progress)); },
        [&bench, &document, path, isHeavy = wanted.isHeavy] {
            bench.tell(Text::tr("Saved %1").arg(toQString(path)));
            if (isHeavy) {
                document.refreshVerdicts();
                document.refreshAnalysis();
            }
        });
}

void askAndWrite(Workbench& bench, const Export& wanted, const QString& suggestion) {
    const auto onChosen = [&bench, wanted](const std::vector<fs::path>& paths) {
        const auto start = [&bench, wanted, path = paths.front()] {
            afterPendingWrites(bench, [&bench, wanted, path] { write(bench, wanted, path); });
        };
        wanted.isHeavy ? bench.withLicence(start) : start();
    };
    useExportFolder(
        *askWhereToSave(bench.frame(), wanted.title, suggestion, wanted.filter, onChosen),
        suggestion);
}

void exportCase(Workbench& bench, bool asBundle) {
    const Document& document = bench.document();
    const std::string caseId = document.caseId();
    const ReportRequest request{.modelName = document.caseModelName(),
                                .naming = document.exportNaming(),
                                .runtime = document.runtime(),
                                .withReadings = !document.isHidden(caseId)};
    Export wanted{.title = asBundle ? Text::tr("Case bundle") : Text::tr("Case report"),
                  .filter = asBundle ? Text::tr("Case bundle (*.zip)") : Text::tr("PDF (*.pdf)"),
                  .isHeavy = !request.modelName.empty() && !document.analysis()};
    if (!request.modelName.empty())
        wanted.judgedCases = {caseId};
    wanted.make = [=, project = document.sharedProject()](const Progress& progress) {
        const CaseReport content =
            gatherCaseReport(*project, caseId, request, progress.slice(0, 0.5));
        const Progress drawing = progress.slice(0.5, 1);
        return asBundle ? caseBundle(content, usualPaper(), drawing)
                        : reportPdf(layOutReport(content, usualPaper(), drawing), drawing);
    };
    document.jobs().start(
        Lane::Read, {}, bench.frame(),
        [=, project = document.sharedProject()](const Progress&) {
            return Anonymiser(*project, request.naming)
                .fileName(caseId, asBundle ? "-bundle.zip" : "-report.pdf");
        },
        [&bench, wanted](const std::string& name) {
            askAndWrite(bench, wanted, QString::fromStdString(name));
        });
}

void exportCohort(Workbench& bench) {
    const Document& document = bench.document();
    const ReportRequest request{document.modelName(), document.exportNaming(), document.runtime()};
    Export wanted{.title = Text::tr("Cohort report"),
                  .filter = Text::tr("PDF (*.pdf)"),
                  .isHeavy = !request.modelName.empty()};
    if (wanted.isHeavy)
        for (const Case& entry : document.project().cases)
            wanted.judgedCases.push_back(entry.id);
    wanted.make = [request, project = document.sharedProject()](const Progress& progress) {
        const CohortReport content = gatherCohortReport(*project, request, progress.slice(0, 0.9));
        const Progress drawing = progress.slice(0.9, 1);
        return reportPdf(layOutReport(content, usualPaper(), drawing), drawing);
    };
    askAndWrite(bench, wanted, Text::tr("cohort-report") + ".pdf");
}

void showImported(Workbench& bench, const BundleImport& imported) {
    Document& document = bench.document();
    document.desk().refresh();
    if (document.caseId() == imported.caseId)
        bench.frame()->findChild<CasePage*>()->annotations().reload();
    else
        document.showCase(imported.caseId);

    auto* box = new QMessageBox(
        QMessageBox::NoIcon, Text::tr("Case bundle"),
        Text::tr(
            "The bundle is of case %1.\nNew annotations: %2. Already here: %3. New readings: %4.")
                .arg(QString::fromStdString(imported.caseId),
                     QString::number(imported.newAnnotations),
                     QString::number(imported.knownAnnotations),
                     QString::number(imported.newReadings)) +
            '\n' + toQStrings(imported.notes).join('\n'),
        QMessageBox::Close, bench.frame());
    box->setTextFormat(Qt::PlainText);
    // The sender's report would tell a blind reader the verdict.
    if (!document.isHidden(imported.caseId))
        QObject::connect(box->addButton(Text::tr("Show the sender's report and figures"),
                                        QMessageBox::ActionRole),
                         &QPushButton::clicked, box, [&document, imported] {
                             document.noteModelShown({imported.caseId});
                             QDesktopServices::openUrl(
                                 QUrl::fromLocalFile(toQString(imported.folder)));
                         });
    openDialog(box);
}

void importBundle(Workbench& bench, const fs::path& path) {
    bench.document().jobs().start(
        Lane::Quick, Text::tr("Importing the bundle"), bench.frame(),
        [project = bench.document().sharedProject(), path](const Progress& progress) {
            return importCaseBundle(*project, path, progress);
        },
        [&bench](const BundleImport& imported) { showImported(bench, imported); });
}

} // namespace

void addReportCommands(Workbench& bench) {
    using enum Workbench::Needs;
    QMenu& menu = bench.menu(Workbench::Menu::Export);
    bench.addCommand(menu, {"exportCaseReport", Text::tr("Case &report…"), Text::tr("Ctrl+P"), Case,
                            [&bench] { exportCase(bench, false); }});
    bench.addCommand(menu, {"exportCohortReport", Text::tr("C&ohort report…"),
                            Text::tr("Ctrl+Shift+P"), Labels, [&bench] { exportCohort(bench); }});
    menu.addSeparator();
    bench.addCommand(menu, {"exportBundle", Text::tr("Case &bundle…"), Text::tr("Ctrl+Shift+E"),
                            Case, [&bench] { exportCase(bench, true); }});
    const auto askToImport = [&bench] {
        askForPaths(bench.frame(), Text::tr("Import a case bundle"), QFileDialog::ExistingFile,
                    Text::tr("Case bundle (*.zip)"), [&bench](const std::vector<fs::path>& paths) {
                        afterPendingWrites(
                            bench, [&bench, path = paths.front()] { importBundle(bench, path); });
                    });
    };
    bench.addCommand(
        menu, {"importBundle", Text::tr("&Import a case bundle…"), {}, Project, askToImport});
}

} // namespace stainscope
