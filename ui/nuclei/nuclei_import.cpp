#include "ui/nuclei/nuclei_import.h"

#include "core/pipeline/nuclei/import_nuclei.h"
#include "ui/nuclei/nuclei_layer.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "ui/window/workbench.h"

#include <QCoreApplication>
#include <QMessageBox>
#include <QPushButton>

#include <algorithm>
#include <functional>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(NucleiImport)
};

/// Asks before `change` is written, since it cannot be undone.
void confirm(Workbench& bench, NucleiLayer& layer, const QString& question, const QString& verb,
             bool losesWork, const std::function<void()>& change) {
    auto* box =
        new QMessageBox(losesWork ? QMessageBox::Warning : QMessageBox::Question,
                        Text::tr("Imported nuclei"), question, QMessageBox::Cancel, bench.frame());
    box->setObjectName("confirmNuclei");
    box->setTextFormat(Qt::PlainText);
    QPushButton* accept = box->addButton(verb, QMessageBox::AcceptRole);
    box->setDefaultButton(accept);
    if (losesWork)
        box->setDefaultButton(QMessageBox::Cancel);
    QObject::connect(accept, &QPushButton::clicked, &layer, [&bench, &layer, change] {
        bench.document().jobs().start(
            Lane::Write, {}, &layer, [change](const Progress&) { change(); },
            [&layer] { layer.nucleiChanged(); });
    });
    openDialog(box);
}

void offerImport(Workbench& bench, NucleiLayer& layer, NucleiImport planned) {
    std::size_t count = 0;
    for (const SlideImport& slide : planned.slides)
        count += slide.nuclei.centres.size();
    const auto replaced = std::ranges::count(planned.slides, true, &SlideImport::replaces);
    QStringList lines{Text::tr("Centres: %L1. Slides: %L2. There they take the detector's place.")
                          .arg(count)
                          .arg(planned.slides.size())};
    if (replaced > 0)
        lines << Text::tr("Slides whose earlier import is replaced: %L1.").arg(replaced);
    lines << toQStrings(planned.notes);
    confirm(bench, layer, lines.join("\n\n"), Text::tr("Import"), replaced > 0,
            [project = bench.document().sharedProject(),
             planned = std::make_shared<NucleiImport>(std::move(planned))] {
                applyNucleiImport(*project, *planned);
            });
}

void askForFile(Workbench& bench, NucleiLayer& layer, NucleiImportRequest request) {
    askForPaths(
        bench.frame(), Text::tr("Import the centres of nuclei"), QFileDialog::ExistingFile,
        Text::tr("Tables and QuPath detections (*.csv *.tsv *.txt *.geojson *.json)"),
        [&bench, &layer, request = std::move(request)](const auto& paths) mutable {
            request.file = paths.front();
            bench.document().jobs().start(
                Lane::Quick, Text::tr("Reading the centres"), &layer,
                [project = bench.document().sharedProject(), request](const Progress& progress) {
                    return planNucleiImport(*project, request, progress);
                },
                [&](NucleiImport planned) { offerImport(bench, layer, std::move(planned)); });
        });
}

const CaseSlide& activeSlide(const Workbench& bench) {
    return bench.document().slides().slides.at(bench.viewer().activeSlide());
}

void offerRemoval(Workbench& bench, NucleiLayer& layer) {
    const auto project = bench.document().sharedProject();
    const QString stain = QString::fromStdString(activeSlide(bench).entry.stain);
    const std::string fingerprint = activeSlide(bench).fingerprint;
    bench.document().jobs().start(
        Lane::Read, {}, &layer,
        [=](const Progress&) { return hasImportedNuclei(*project, fingerprint); },
        [=, &bench, &layer](bool hasImport) {
            if (hasImport)
                confirm(bench, layer,
                        Text::tr("Remove the imported centres of this %1 slide? The detector then "
                                 "finds its nuclei.")
                            .arg(stain),
                        Text::tr("Remove"), true,
                        [=] { forgetImportedNuclei(*project, fingerprint); });
            else
                bench.tell(Text::tr("This %1 slide has no imported centres").arg(stain));
        });
}

} // namespace

void addImportCommands(Workbench& bench, QMenu& menu, NucleiLayer& layer) {
    using Needs = Workbench::Needs;
    bench.addCommand(
        menu, {"importNuclei", Text::tr("Import centres for this slide…"), {}, Needs::Case, [&] {
                   askForFile(bench, layer,
                              {.caseId = bench.document().caseId(),
                               .stain = activeSlide(bench).entry.stain});
               }});
    bench.addCommand(
        menu,
        {"importAllNuclei", Text::tr("Import centres for all cases…"), {}, Needs::Project, [&] {
             askForFile(bench, layer, {});
         }});
    bench.addCommand(
        menu,
        {"forgetNuclei", Text::tr("Remove this slide's imported centres…"), {}, Needs::Case, [&] {
             offerRemoval(bench, layer);
         }});
}

} // namespace stainscope
