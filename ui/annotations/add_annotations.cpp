// Where QuPath has a key for a command, it is the same here. The exception is points: the full stop
// takes up the landmark tool.

#include "ui/annotations/add_annotations.h"

#include "ui/annotations/annotation_details.h"
#include "ui/annotations/annotation_edits.h"
#include "ui/annotations/annotation_files.h"
#include "ui/annotations/annotation_panel.h"
#include "ui/annotations/drawing_tool.h"
#include "ui/annotations/save_guard.h"
#include "ui/annotations/selection_tool.h"
#include "ui/review/case_page.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/icons.h"
#include "ui/window/workbench.h"

#include <QCoreApplication>
#include <QMenu>

#include <ranges>
#include <utility>

namespace stainscope {
namespace {

using Needs = Workbench::Needs;

class AnnotationCommands {
    Q_DECLARE_TR_FUNCTIONS(AnnotationCommands)

public:
    AnnotationCommands(Workbench& bench, AnnotationLayer& layer, AnnotationPanel& panel)
        : bench_(bench), layer_(layer), panel_(panel),
          menu_(bench.menu(Workbench::Menu::Annotate)) {}

    void addTools() {
        auto* move = layer_.viewer().findChild<QAction*>("moveTool");
        move->setIcon(themedIcon("move"));
        move->setIconVisibleInMenu(false);
        menu_.addAction(move);
        bench_.addButton(move);
        bench_.addButton(
            addTool("drawRectangle", tr("&Rectangle"), Qt::Key_R, Shape::Rectangle, "rectangle"));
        bench_.addButton(
            addTool("drawEllipse", tr("&Ellipse"), Qt::Key_O, Shape::Ellipse, "ellipse"));
        bench_.addButton(
            addTool("drawPolygon", tr("&Polygon"), Qt::Key_P, Shape::Polygon, "polygon"));
        bench_.addButton(addTool("drawRuler", tr("R&uler"), Qt::Key_L, Shape::Ruler, "ruler"));
        addTool("drawPolyline", tr("Pol&yline"), Qt::Key_V, Shape::Polyline, {});
        bench_.addButton(addTool("drawPoints", tr("P&oints"), Qt::SHIFT | Qt::Key_P, {}, "points"));
        QObject::connect(&layer_.set(), &AnnotationSet::drawingRequested, &layer_,
                         [&layer = layer_](Roi::Kind kind, const std::string& className) {
                             takeUp(layer, shapeFor(kind), className);
                         });
    }

    void addEditing() {
        AnnotationSet& set = layer_.set();
        menu_.addSeparator();
        add("nextAnnotation", tr("&Next annotation"), Qt::Key_N,
            [&set] { stepThroughAnnotations(set, 1); });
        add("previousAnnotation", tr("Pre&vious annotation"), Qt::SHIFT | Qt::Key_N,
            [&set] { stepThroughAnnotations(set, -1); });
        add("selectAnnotations", tr("Select a&ll"), Qt::CTRL | Qt::ALT | Qt::Key_A, [&set] {
            set.select(set.all() | std::views::transform(&Annotation::id) |
                       std::ranges::to<std::vector>());
        });
        QMenu* classes = menu_.addMenu(tr("Set &class"));
        QObject::connect(classes, &QMenu::aboutToShow, &set, [classes, &set] {
            classes->clear();
            addClassActions(*classes, set);
        });
        const auto rename = [&bench = bench_, &panel = panel_] {
            bench.showPanel(&panel);
            panel.details().editName();
        };
        const QList forSelection{
            classes->menuAction(),
            add("renameAnnotation", tr("Name and no&te"), Qt::Key_F2, rename, Needs::Nothing),
            add(
                "lockAnnotations", tr("Loc&k or unlock"), Qt::CTRL | Qt::Key_K,
                [&set] { toggleSelectionLock(set); }, Needs::Nothing),
            add(
                "deleteAnnotations", tr("&Delete"), Qt::Key_Delete,
                [&set] { deleteSelection(set); }, Needs::Nothing)};
        const auto enable = [forSelection, &layer = layer_] {
            for (QAction* action : forSelection)
                action->setEnabled(layer.isShown() && layer.set().current());
        };
        QObject::connect(&set, &AnnotationSet::selectionChanged, classes, enable);
        QObject::connect(&layer_, &AnnotationLayer::shownChanged, classes, enable);
        enable();
    }

    void addSwitches() {
        const auto addSwitch = [this](const char* name, const QString& text,
                                      const QKeySequence& keys, bool isOn, auto flip) {
            QAction* action = add(name, text, keys, [] {});
            action->setCheckable(true);
            action->setChecked(isOn);
            QObject::connect(action, &QAction::toggled, &layer_, flip);
            return action;
        };
        menu_.addSeparator();
        const QAction* shown = addSwitch("showAnnotations", tr("Show &annotations"), Qt::Key_A,
                                         true, &AnnotationLayer::setShown);
        QObject::connect(&layer_, &AnnotationLayer::shownChanged, shown, &QAction::setChecked);
        addSwitch("fillAnnotations", tr("&Fill annotations"), Qt::SHIFT | Qt::Key_F, false,
                  &AnnotationLayer::setFilled);
        addSwitch("showAnnotationNames", tr("&Show names"), {}, true,
                  &AnnotationLayer::setNamesShown);
    }

    void addFiles() {
        auto* files = new AnnotationFiles(bench_, layer_);
        menu_.addSeparator();
        add("importAnnotations", tr("&Import from QuPath or ASAP…"), {},
            [files] { files->askToImport(); });
        const QList exports{
            add("exportAnnotations", tr("E&xport this stain's annotations as GeoJSON…"), {},
                [files] { files->askToExport(ExportedShapes::Own); }),
            add("exportCarriedAnnotations", tr("Export every stain's annotations on this one…"), {},
                [files] { files->askToExport(ExportedShapes::OfEveryStain); }),
            add(
                "exportHeatmapGeoJson", tr("Export this stain's &heatmap as GeoJSON…"), {},
                [files] { files->askToExportHeatmap(); }, Needs::Analysis)};
        bench_.menu(Workbench::Menu::Export)
            .addMenu(tr("&GeoJSON for QuPath"))
            ->addActions(exports);
    }

private:
    static std::optional<Shape> shapeFor(Roi::Kind kind) {
        switch (kind) {
        case Roi::Kind::Rectangle:
            return Shape::Rectangle;
        case Roi::Kind::Ellipse:
            return Shape::Ellipse;
        case Roi::Kind::Polygon:
            return Shape::Polygon;
        case Roi::Kind::Line:
            return Shape::Ruler;
        case Roi::Kind::Points:
            break;
        }
        return {};
    }

    static void takeUp(AnnotationLayer& layer, std::optional<Shape> shape,
                       std::optional<std::string> className = {}) {
        layer.setShown(true);
        layer.viewer().takeUp(std::make_shared<DrawingTool>(layer, shape, std::move(className)));
        layer.viewer().setFocus();
    }

    QAction* add(const char* name, const QString& text, const QKeySequence& keys,
                 std::function<void()> run, Needs needs = Needs::Case, const QString& icon = {}) {
        return bench_.addCommand(menu_, {name, text, keys, needs, std::move(run), icon});
    }

    QAction* addTool(const char* name, const QString& text, const QKeySequence& keys,
                     std::optional<Shape> shape, const QString& icon) {
        QAction* action = add(
            name, text, keys, [&layer = layer_, shape] { takeUp(layer, shape); }, Needs::Case,
            icon);
        action->setCheckable(true);
        const CaseViewer& viewer = layer_.viewer();
        QObject::connect(&viewer, &CaseViewer::toolChanged, action, [=, &viewer] {
            const auto* inHand = dynamic_cast<const DrawingTool*>(viewer.toolInHand());
            action->setChecked(inHand && inHand->shape() == shape);
            // While a what-if or tissue region is being drawn, the same keys choose its shape.
            action->setShortcut(viewer.isDrawingRegion() ? QKeySequence() : keys);
        });
        return action;
    }

    Workbench& bench_;
    AnnotationLayer& layer_;
    AnnotationPanel& panel_;
    QMenu& menu_;
};

} // namespace

void addAnnotations(Workbench& bench) {
    AnnotationSet& set = bench.frame()->findChild<CasePage*>()->annotations();
    auto* layer = new AnnotationLayer(set, bench.viewer());
    bench.viewer().addPointerTool(std::make_shared<SelectionTool>(*layer));
    auto* panel = new AnnotationPanel(*layer);
    bench.addPanel(AnnotationPanel::tr("Shapes"), panel);
    new SaveGuard(bench, set);

    AnnotationCommands commands(bench, *layer, *panel);
    commands.addTools();
    commands.addEditing();
    commands.addSwitches();
    commands.addFiles();
}

} // namespace stainscope
