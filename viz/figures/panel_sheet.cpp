#include "viz/figures/panel_sheet.h"

#include "viz/figures/plain_text.h"

#include <QPainter>

#include <algorithm>
#include <utility>

namespace stainscope {
namespace {

constexpr double labelPoints = 7;
/// Labels are 12 points of a screen high, which is 9 pt.
constexpr double toPaper = labelPoints / 9;
/// To 6 pt, the least that most journals take.
constexpr double mostShrinking = 6 / labelPoints;
constexpr double gap = 8;
constexpr double letterHeight = 20;

Figure letter(const QString& text) {
    const QRectF area(0, 0, 60, letterHeight);
    return {area.size(), [=](QPainter& painter) {
                painter.setPen(Qt::black);
                PlainText{text, 16, true}.paint(painter, area, Qt::AlignLeft);
            }};
}

} // namespace

QString panelLetter(std::size_t index, bool isCapital) {
    const QChar last(static_cast<char16_t>((isCapital ? 'A' : 'a') + index % 26));
    return index < 26 ? QString(last) : panelLetter(index / 26 - 1, isCapital) + last;
}

PanelSheet panelSheet(const std::vector<Figure>& panels, const SheetLayout& layout) {
    const double width = layout.millimetres / 25.4 * figurePointsPerInch / toPaper;
    const int columns = std::max(1, std::min(layout.columns, static_cast<int>(panels.size())));
    const double pitch = (width + gap) / columns;
    const bool isLettered = panels.size() > 1;

    std::vector<PlacedFigure> parts;
    double leastFactor = 1;
    double top = 0;
    double bottom = 0;
    int column = 0;
    for (std::size_t i = 0; i < panels.size(); ++i) {
        int span = 1;
        Figure panel = laidOut(panels[i], pitch - gap);
        while (span < columns && panel.size.width() * mostShrinking > span * pitch - gap)
            panel = laidOut(panels[i], ++span * pitch - gap);
        if (column + span > columns) {
            column = 0;
            top = bottom + gap;
        }
        const double factor = std::min(1.0, (span * pitch - gap) / panel.size.width());
        leastFactor = std::min(leastFactor, factor);

        QPointF corner(column * pitch, top);
        if (isLettered) {
            parts.push_back({corner, letter(panelLetter(i, layout.capitals))});
            corner.ry() += letterHeight;
        }
        parts.push_back({corner, scaled(std::move(panel), factor)});
        bottom = std::max(bottom, corner.y() + parts.back().figure.size.height());
        column += span;
    }
    return {scaled(composed({width, bottom}, std::move(parts)), toPaper),
            labelPoints * leastFactor};
}

} // namespace stainscope
