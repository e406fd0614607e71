#include "viz/figures/figure.h"

#include "viz/figures/plain_text.h"
#include "viz/view/colours.h"

#include <QPainter>

#include <algorithm>
#include <numeric>
#include <utility>

namespace stainscope {
namespace {

constexpr double gap = 10;

void paintAt(QPainter& painter, QPointF corner, const Figure& figure) {
    painter.save();
    painter.translate(corner);
    figure.paint(painter);
    painter.restore();
}

} // namespace

Figure figureGrid(std::vector<Figure> panels, int columns) {
    const auto across = std::min<std::size_t>(std::max(columns, 1), panels.size());
    if (across == 0)
        return {{0, 0}, [](QPainter&) {}};

    // First each column's and row's pitch, one place late, and then their running sums.
    std::vector<double> lefts(across + 1);
    std::vector<double> tops((panels.size() + across - 1) / across + 1);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        lefts[i % across + 1] = std::max(lefts[i % across + 1], panels[i].size.width() + gap);
        tops[i / across + 1] = std::max(tops[i / across + 1], panels[i].size.height() + gap);
    }
    std::partial_sum(lefts.begin(), lefts.end(), lefts.begin());
    std::partial_sum(tops.begin(), tops.end(), tops.begin());

    return {{lefts.back() - gap, tops.back() - gap},
            [=, panels = std::move(panels)](QPainter& painter) {
                for (std::size_t i = 0; i < panels.size(); ++i)
                    paintAt(painter, {lefts[i % across], tops[i / across]}, panels[i]);
            }};
}

Figure captioned(Figure figure, const QString& title, const QString& note) {
    const PlainText heading{title, 15, true};
    const PlainText footing{note, 11};
    const double width = std::max(figure.size.width(), 320.0);
    const QRectF head(gap, gap, width, heading.size(width).height());
    const QRectF body({gap, head.bottom() + (title.isEmpty() ? 0 : gap)}, figure.size);
    const QRectF foot(gap, body.bottom() + (note.isEmpty() ? 0 : gap), width,
                      footing.size(width).height());

    return {{foot.right() + gap, foot.bottom() + gap},
            [=, figure = std::move(figure)](QPainter& painter) {
                paintAt(painter, body.topLeft(), figure);
                painter.setPen(ViewColours().text);
                heading.paint(painter, head, Qt::AlignLeft);
                painter.setPen(ViewColours().faintText);
                footing.paint(painter, foot, Qt::AlignLeft);
            }};
}

} // namespace stainscope
