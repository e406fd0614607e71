#include "ui/export/chart_menus.h"

#include "core/pipeline/export/provenance.h"
#include "ui/charts/figure_actions.h"
#include "ui/document/document.h"
#include "ui/export/figure_saving.h"
#include "ui/window/workbench.h"
#include "viz/charts/chart_view.h"
#include "viz/charts/measure_charts.h"

#include <QContextMenuEvent>
#include <QCoreApplication>
#include <QMenu>
#include <boost/pfr/core.hpp>

#include <ranges>
#include <type_traits>

namespace stainscope {
namespace {

/// Reaches every text, also in kinds of chart that are added later.
template <class Part>
void scrubTexts(Part& part, const Anonymiser& anonymiser) {
    if constexpr (std::is_same_v<Part, QString>)
        part = QString::fromStdString(anonymiser.scrubbed(part.toStdString()));
    else if constexpr (std::ranges::range<Part>)
        for (auto& element : part)
            scrubTexts(element, anonymiser);
    else if constexpr (std::is_aggregate_v<Part>)
        boost::pfr::for_each_field(part, [&](auto& field) { scrubTexts(field, anonymiser); });
}

Figure figureOf(Chart chart, const Document& document) {
    const Anonymiser anonymiser(document.project(), document.exportNaming());
    std::visit([&](auto& kind) { scrubTexts(kind, anonymiser); }, chart);
    const bool synthetic =
        isSynthetic(document.slides()) || (document.modelCard() && document.modelCard()->synthetic);
    return captioned(chartFigure(chart), {}, synthetic ? syntheticNote() : QString());
}

} // namespace

ChartMenus::ChartMenus(Workbench& bench) : QObject(bench.frame()), bench_(bench) {
    QCoreApplication::instance()->installEventFilter(this);
}

bool ChartMenus::eventFilter(QObject* watched, QEvent* event) {
    auto* view = event->type() == QEvent::ContextMenu ? qobject_cast<ChartView*>(watched) : nullptr;
    if (!view || workbenchOf(view) != &bench_)
        return false;
    auto* menu = new QMenu(view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    const Document& document = bench_.document();
    // The dialog's parent is not the chart, which may be replaced while that is open.
    const auto actions = figureActions(
        document.jobs(), view->window(), QCoreApplication::translate("ChartMenus", "chart"),
        [chart = view->chart(), &document] { return figureOf(chart, document); });
    for (QAction* action : actions)
        action->setParent(menu);
    menu->addActions(actions);
    menu->popup(static_cast<QContextMenuEvent*>(event)->globalPos());
    return true;
}

} // namespace stainscope
