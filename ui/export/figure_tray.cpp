#include "ui/export/figure_tray.h"

#include "ui/document/document.h"

#include <utility>

namespace stainscope {

FigureTray::FigureTray(Document& document, QObject* parent) : QObject(parent), document_(document) {
    connect(&document, &Document::exportNamingChanged, this, &FigureTray::changed);
    connect(&document, &Document::hiddenCasesChanged, this, &FigureTray::changed);
}

QString FigureTray::reasonToWithhold(const Panel& panel) const {
    if (panel.hasRealIds && document_.exportNaming() != Naming::RealIds)
        return tr("left out: it was made with real IDs");
    if ((panel.mayShowCohort && document_.hidesAnyCase()) ||
        (panel.mayShowVerdict && document_.isHidden(panel.caseId)))
        return tr("left out while you read blind");
    return {};
}

std::vector<Figure> FigureTray::figures() const {
    std::vector<Figure> shown;
    for (const Panel& panel : panels_)
        if (reasonToWithhold(panel).isEmpty())
            shown.push_back(panel.figure);
    return shown;
}

void FigureTray::add(const QString& name, Figure figure) {
    panels_.push_back(
        {.name = tr("%1, added at case %2").arg(name, QString::fromStdString(document_.caseId())),
         .figure = std::move(figure),
         .caseId = document_.caseId(),
         .hasRealIds = document_.exportNaming() == Naming::RealIds,
         .mayShowVerdict = !document_.isHidden(document_.caseId()),
         .mayShowCohort = !document_.hidesAnyCase()});
    Q_EMIT changed();
    Q_EMIT added();
}

void FigureTray::swap(std::size_t first, std::size_t second) {
    std::swap(panels_.at(first), panels_.at(second));
    Q_EMIT changed();
}

void FigureTray::remove(std::size_t index) {
    panels_.erase(panels_.begin() + static_cast<std::ptrdiff_t>(index));
    Q_EMIT changed();
}

} // namespace stainscope
