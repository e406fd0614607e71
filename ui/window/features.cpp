#include "ui/window/features.h"

#include "ui/annotations/add_annotations.h"
#include "ui/measure/add_measuring.h"
#include "ui/nuclei/add_nuclei.h"
#include "ui/reading/add_reading.h"
#include "ui/review/figure_export.h"
#include "ui/viewer/case_viewer.h"
#include "ui/window/workbench.h"

#include <QAction>

namespace stainscope {

namespace {

void addFigureCommands(Workbench& bench) {
    auto* figures = new FigureExport(bench.document(), bench.preferences(), bench.frame());
    QObject::connect(figures, &FigureExport::finished, figures,
                     [&bench](const QString& news) { bench.tell(news); });
    const auto save = [&bench, figures] {
        if (const QWidget* page = bench.coveringPage())
            page->findChild<QAction*>("saveCharts")->trigger();
        else
            figures->askToSave(bench.viewer().scene());
    };
    const auto copy = [&bench, figures] {
        if (const QWidget* page = bench.coveringPage())
            page->findChild<QAction*>("copyCharts")->trigger();
        else
            figures->copyToClipboard(bench.viewer().scene());
    };
    bench.addCommand(Workbench::Menu::Export,
                     {"exportFigure", FigureExport::tr("&Export the view as a figure…"),
                      FigureExport::tr("Ctrl+E"), Workbench::Needs::Project, save, "export"});
    bench.addCommand(Workbench::Menu::Export,
                     {"copyFigure", FigureExport::tr("&Copy the view as a figure"),
                      FigureExport::tr("Ctrl+Shift+C"), Workbench::Needs::Project, copy});
}

} // namespace

void addFeatures(Workbench& bench) {
    addReading(bench);

    addAnnotations(bench);

    addMeasuring(bench);

    addNuclei(bench);

    addFigureCommands(bench);
}

} // namespace stainscope
