#include "ui/export/add_exports.h"

#include "ui/charts/figure_actions.h"
#include "ui/document/document.h"
#include "ui/export/chart_menus.h"
#include "ui/export/pseudonym_dialog.h"
#include "ui/export/report_commands.h"
#include "ui/export/tray_window.h"
#include "ui/export/view_figure.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "ui/window/workbench.h"

#include <QMainWindow>
#include <QMenu>
#include <QStatusBar>

namespace stainscope {
namespace {

using Needs = Workbench::Needs;

struct Text {
    Q_DECLARE_TR_FUNCTIONS(Exports)
};

void addFigureCommands(Workbench& bench, QMenu& menu) {
    Document& document = bench.document();
    // The cohort's charts, or whatever else covers the slides, have the same three actions.
    const auto onView = [&bench, &document](const QString& actionName) {
        return [&bench, &document, actionName] {
            if (const QWidget* page = bench.coveringPage()) {
                if (auto* action = page->findChild<QAction*>(actionName))
                    action->trigger();
                return;
            }
            const auto figure = [&] { return viewFigure(bench.viewer().scene(), document); };
            const auto actions =
                figureActions(document.jobs(), bench.frame(), Text::tr("figure"), figure);
            for (QAction* action : actions)
                if (action->objectName() == actionName)
                    action->trigger();
            qDeleteAll(actions);
        };
    };
    bench.addCommand(menu, {"exportFigure", Text::tr("&Export the view as a figure…"),
                            Text::tr("Ctrl+E"), Needs::Project, onView("saveCharts"), "export"});
    bench.addCommand(menu, {"copyFigure", Text::tr("&Copy the view as a figure"),
                            Text::tr("Ctrl+Shift+C"), Needs::Project, onView("copyCharts")});
    bench.addCommand(menu, {"collectFigure", Text::tr("&Add the view to the figure tray"),
                            Text::tr("Ctrl+T"), Needs::Project, onView("collectCharts")});

    auto* tray = new FigureTray(document, bench.frame());
    QObject::connect(tray, &FigureTray::added, tray, [&bench, tray] {
        bench.tell(Text::tr("Panels in the figure tray: %1. Ctrl+Shift+T opens it.")
                       .arg(tray->panels().size()));
    });
    const auto showTray = [&bench, &document, tray] {
        bench.showToolWindow("figureTray", Needs::Project,
                             [&document, tray] { return new TrayWindow(*tray, document.jobs()); });
    };
    bench.addCommand(menu, {"showFigureTray", Text::tr("Figure &tray…"), Text::tr("Ctrl+Shift+T"),
                            Needs::Project, showTray});
    new ChartMenus(bench);
}

void addNamingCommands(Workbench& bench, QMenu& menu) {
    Document& document = bench.document();
    const auto toggle = [&document] {
        document.setExportNaming(document.exportNaming() == Naming::RealIds ? Naming::Pseudonyms
                                                                            : Naming::RealIds);
    };
    QAction* realIds = bench.addCommand(
        menu, {"exportRealIds", Text::tr("Use real patient I&Ds"), {}, Needs::Project, toggle});
    realIds->setCheckable(true);
    QLabel* reminder = plainLabel(Text::tr("Exports carry real IDs"), TextRole::Warning);
    qobject_cast<QMainWindow*>(bench.frame())->statusBar()->addPermanentWidget(reminder);
    reminder->hide();
    QObject::connect(&document, &Document::exportNamingChanged, realIds, [=, &document] {
        realIds->setChecked(document.exportNaming() == Naming::RealIds);
        reminder->setVisible(realIds->isChecked());
    });

    const auto lookUp = [&bench, &document] {
        document.jobs().start(
            Lane::Read, {}, bench.frame(),
            [project = document.sharedProject()](const Progress&) { return Anonymiser(*project); },
            [&bench, &document](const Anonymiser& anonymiser) {
                openDialog(new PseudonymDialog(document, anonymiser, bench.frame()));
            });
    };
    bench.addCommand(
        menu, {"lookUpPseudonym", Text::tr("&Look up a pseudonym…"), {}, Needs::Project, lookUp});
}

} // namespace

void addExports(Workbench& bench) {
    QMenu& menu = bench.menu(Workbench::Menu::Export);
    menu.addSeparator();
    addFigureCommands(bench, menu);
    menu.addSeparator();
    addReportCommands(bench);
    menu.addSeparator();
    addNamingCommands(bench, menu);
}

} // namespace stainscope
