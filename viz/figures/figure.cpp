#include "viz/figures/figure.h"

#include "viz/figures/plain_text.h"
#include "viz/view/colours.h"

#include <QPainter>
#include <QPainterStateGuard>
#include <QPicture>

#include <algorithm>
#include <memory>
#include <numeric>
#include <utility>

namespace stainscope {
namespace {

constexpr double gap = 10;

Figure fixedGrid(std::vector<Figure> panels, std::size_t across) {
    // First each column's and row's pitch, one place late, and then their running sums.
    std::vector<double> lefts(across + 1);
    std::vector<double> tops((panels.size() + across - 1) / across + 1);
    for (std::size_t i = 0; i < panels.size(); ++i) {
        lefts[i % across + 1] = std::max(lefts[i % across + 1], panels[i].size.width() + gap);
        tops[i / across + 1] = std::max(tops[i / across + 1], panels[i].size.height() + gap);
    }
    std::partial_sum(lefts.begin(), lefts.end(), lefts.begin());
    std::partial_sum(tops.begin(), tops.end(), tops.begin());

    std::vector<PlacedFigure> parts;
    for (std::size_t i = 0; i < panels.size(); ++i)
        parts.push_back({{lefts[i % across], tops[i / across]}, std::move(panels[i])});
    return composed({lefts.back() - gap, tops.back() - gap}, std::move(parts));
}

/// With as many of the columns as there is room for.
Figure gridAtWidth(const std::vector<Figure>& panels, std::size_t across, double width) {
    const double cell = (width + gap) / static_cast<double>(across) - gap;
    std::vector<Figure> narrowed;
    for (const Figure& panel : panels) {
        narrowed.push_back(laidOut(panel, cell));
        if (across > 1 && narrowed.back().size.width() > cell + 1)
            return gridAtWidth(panels, across - 1, width);
    }
    return fixedGrid(std::move(narrowed), across);
}

} // namespace

Figure recorded(const Figure& figure) {
    QPicture picture;
    QPainter recorder(&picture);
    recorder.setRenderHints(QPainter::Antialiasing | QPainter::SmoothPixmapTransform);
    figure.paint(recorder);
    recorder.end();
    return {.size = figure.size,
            .paint =
                [commands = QByteArray(picture.data(), picture.size())](QPainter& painter) {
                    // Playing moves a picture's cursor, so each thread needs its own.
                    QPicture copy;
                    copy.setData(commands.constData(), commands.size());
                    const QPainterStateGuard guard(&painter);
                    // It would scale itself by the device's resolution.
                    painter.scale(1. * copy.logicalDpiX() / painter.device()->logicalDpiX(),
                                  1. * copy.logicalDpiY() / painter.device()->logicalDpiY());
                    copy.play(&painter);
                },
            .paintsOnAnyThread = true};
}

Figure scaled(Figure figure, double factor) {
    return {.size = figure.size * factor,
            .paint =
                [factor, paint = std::move(figure.paint)](QPainter& painter) {
                    const QPainterStateGuard guard(&painter);
                    painter.scale(factor, factor);
                    paint(painter);
                },
            .paintsOnAnyThread = figure.paintsOnAnyThread};
}

Figure laidOut(const Figure& figure, double width) {
    return figure.atWidth ? figure.atWidth(width) : figure;
}

Figure fitted(const Figure& figure, double width) {
    const Figure narrowed = laidOut(figure, width);
    return narrowed.size.width() > width ? scaled(narrowed, width / narrowed.size.width())
                                         : narrowed;
}

Figure composed(QSizeF size, std::vector<PlacedFigure> parts) {
    const bool paintsOnAnyThread = std::ranges::any_of(
        parts, [](const PlacedFigure& part) { return part.figure.paintsOnAnyThread; });
    for (PlacedFigure& part : parts)
        if (paintsOnAnyThread && !part.figure.paintsOnAnyThread)
            part.figure = recorded(part.figure);
    return {.size = size,
            .paint =
                [shared = std::make_shared<const std::vector<PlacedFigure>>(std::move(parts))](
                    QPainter& painter) {
                    for (const auto& [corner, figure] : *shared) {
                        const QPainterStateGuard guard(&painter);
                        painter.translate(corner);
                        figure.paint(painter);
                    }
                },
            .paintsOnAnyThread = paintsOnAnyThread};
}

Figure figureGrid(std::vector<Figure> panels, int columns) {
    const auto across = std::min<std::size_t>(std::max(columns, 1), panels.size());
    if (across == 0)
        return {{0, 0}, [](QPainter&) {}};
    Figure grid = fixedGrid(panels, across);
    if (std::ranges::any_of(panels, [](const Figure& panel) { return panel.atWidth != nullptr; }))
        grid.atWidth = std::bind_front(gridAtWidth, std::move(panels), across);
    return grid;
}

Figure captioned(Figure figure, const QString& title, const QString& note) {
    const PlainText heading{title, 15, true};
    const PlainText footing{note, 11};
    const double width = std::max(figure.size.width(), 200.0);
    const QRectF head(gap, gap, width, heading.size(width).height());
    const QRectF body({gap, head.bottom() + (title.isEmpty() ? 0 : gap)}, figure.size);
    const QRectF foot(gap, body.bottom() + (note.isEmpty() ? 0 : gap), width,
                      footing.size(width).height());

    Figure whole{.size = {foot.right() + gap, foot.bottom() + gap},
                 .paintsOnAnyThread = figure.paintsOnAnyThread};
    whole.paint = [=, paint = figure.paint](QPainter& painter) {
        painter.setPen(ViewColours().text);
        heading.paint(painter, head, Qt::AlignLeft);
        painter.setPen(ViewColours().faintText);
        footing.paint(painter, foot, Qt::AlignLeft);
        const QPainterStateGuard guard(&painter);
        painter.translate(body.topLeft());
        paint(painter);
    };
    if (figure.atWidth)
        whole.atWidth = [=, atWidth = std::move(figure.atWidth)](double wanted) {
            return captioned(atWidth(wanted - 2 * gap), title, note);
        };
    return whole;
}

} // namespace stainscope
