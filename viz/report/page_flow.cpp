#include "viz/report/page_flow.h"

#include "viz/figures/plain_text.h"

#include <QPainter>

#include <algorithm>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr double paragraphGap = 8;
constexpr double columnGap = 16;
constexpr double cellPadding = 3;
constexpr TextStyle cellText{12};
constexpr TextStyle headerText{12, true};

PlainText inStyle(const QString& text, const TextStyle& style) {
    return {text, style.pixelSize, style.bold};
}

/// Narrow columns get all that they need, and the wide ones share the rest.
std::vector<double> columnWidths(const QStringList& header, const std::vector<QStringList>& rows,
                                 double room) {
    std::vector<double> widths(rows.front().size());
    const auto widen = [&](const QStringList& row, const TextStyle& style) {
        constexpr int enoughToFillALine = 400;
        for (auto&& [width, cell] : std::views::zip(widths, row))
            width =
                std::max(width, inStyle(cell.left(enoughToFillALine), style).size().width() + 1);
    };
    widen(header, headerText);
    for (const QStringList& row : rows)
        widen(row, cellText);

    auto order = std::views::iota(0UZ, widths.size()) | std::ranges::to<std::vector>();
    std::ranges::sort(order, {}, [&](std::size_t column) { return widths[column]; });
    auto unset = static_cast<double>(widths.size());
    room -= columnGap * (unset - 1);
    for (const std::size_t column : order) {
        widths[column] = std::min(widths[column], room / unset--);
        room -= widths[column];
    }
    for (double& width : widths)
        width += header.isEmpty() ? 0 : room / static_cast<double>(widths.size());
    return widths;
}

/// Line by line, so that a page may end within a long cell.
std::vector<Figure> rowLines(const QStringList& row, const std::vector<double>& widths,
                             const TextStyle& firstStyle, const TextStyle& style,
                             const Figure& rule) {
    std::vector<std::vector<PlacedFigure>> lines(1);
    double left = 0;
    for (std::size_t column = 0; column < widths.size(); ++column) {
        const TextStyle& own = column == 0 ? firstStyle : style;
        const QStringList texts = inStyle(row.value(column), own).lines(widths[column]);
        lines.resize(std::max<std::size_t>(lines.size(), texts.size()));
        for (qsizetype line = 0; line < texts.size(); ++line)
            lines[line].push_back(
                {{left, line == 0 ? cellPadding : 0}, textLine(texts[line], own)});
        left += widths[column] + columnGap;
    }

    std::vector<Figure> figures;
    for (std::size_t line = 0; line < lines.size(); ++line) {
        double height = style.lineHeight() + (line == 0 ? cellPadding : 0);
        if (line + 1 == lines.size()) {
            lines[line].push_back({{0, height + cellPadding}, rule});
            height += cellPadding + rule.size.height();
        }
        figures.push_back(composed({rule.size.width(), height}, std::move(lines[line])));
    }
    return figures;
}

} // namespace

Figure textLine(const QString& text, const TextStyle& style) {
    return {.size = {inStyle(text, style).size().width(), style.lineHeight()},
            .paint =
                [=](QPainter& painter) {
                    painter.setFont(inStyle(text, style).font());
                    painter.setPen(style.colour);
                    painter.drawText(QPointF(0, 1.08 * style.pixelSize), text);
                },
            .paintsOnAnyThread = true};
}

Figure filledBox(QSizeF size, const QColor& colour) {
    return {.size = size,
            .paint = [=](QPainter& painter) { painter.fillRect(QRectF({}, size), colour); },
            .paintsOnAnyThread = true};
}

void PageFlow::addLines(const std::vector<Figure>& lines, double spaceAbove, bool keepsWithNext,
                        std::optional<std::size_t> header) {
    // No line stands alone at the top or the bottom of a page.
    for (std::size_t i = 0; i < lines.size(); ++i) {
        const bool isLast = i + 1 == lines.size();
        blocks_.push_back(
            {.figure = lines[i],
             .spaceAbove = i == 0 ? spaceAbove : 0,
             .keepsWithNext = keepsWithNext || (!isLast && (i == 0 || i + 2 == lines.size())),
             .header = header});
    }
}

void PageFlow::addText(const QString& text, const TextStyle& style, double spaceAbove,
                       bool keepsWithNext) {
    std::vector<Figure> lines;
    for (const QString& line : inStyle(text.trimmed(), style).lines(width()))
        lines.push_back(textLine(line, style));
    if (!text.trimmed().isEmpty())
        addLines(lines, spaceAbove, keepsWithNext);
}

void PageFlow::heading(const QString& text) {
    sectionStart_ = blocks_.size();
    addText(text, {17, true, reportAccent}, 26, true);
    addLines({filledBox({width(), 1}, reportAccent)}, 2, true);
}

void PageFlow::subheading(const QString& text) {
    addText(text, {13, true}, 16, true);
}

void PageFlow::lead(const QString& text) {
    addText(text, faintText, paragraphGap, true);
}

void PageFlow::paragraph(const QString& text, const TextStyle& style) {
    addText(text, style, paragraphGap, false);
}

void PageFlow::callout(const QString& text, const QColor& colour) {
    constexpr double indent = 13;
    const TextStyle style;
    std::vector<Figure> lines;
    for (const QString& line : inStyle(text, style).lines(width() - indent))
        lines.push_back(composed({width(), style.lineHeight()},
                                 {{{}, filledBox({3, style.lineHeight() + 0.3}, colour)},
                                  {{indent, 0}, textLine(line, style)}}));
    addLines(lines, paragraphGap, false);
}

void PageFlow::table(const QStringList& header, const std::vector<QStringList>& rows) {
    if (rows.empty())
        return;
    const std::vector<double> widths = columnWidths(header, rows, width());
    double spaceAbove = paragraphGap;
    std::optional<std::size_t> headerBlock;
    if (!header.isEmpty()) {
        std::vector<PlacedFigure> lines;
        double height = 0;
        for (const Figure& line : rowLines(header, widths, headerText, headerText,
                                           filledBox({width(), 0.8}, faintText.colour)))
            lines.push_back({{0, std::exchange(height, height + line.size.height())}, line});
        headerBlock = blocks_.size();
        addLines({composed({width(), height}, lines)}, std::exchange(spaceAbove, 0), true);
    }
    const Figure rule = filledBox({width(), 0.5}, reportRule);
    for (const QStringList& row : rows)
        addLines(rowLines(row, widths, header.isEmpty() ? faintText : cellText, cellText, rule),
                 std::exchange(spaceAbove, 0), false, headerBlock);
}

void PageFlow::keepSectionWhole() {
    for (std::size_t block = sectionStart_; block + 1 < blocks_.size(); ++block)
        blocks_[block].keepsWithNext = true;
}

void PageFlow::figure(const Figure& figure) {
    constexpr double roomForHeadings = 120;
    const double factor = std::min({1.0, width() / figure.size.width(),
                                    (room_.height() - roomForHeadings) / figure.size.height()});
    blocks_.push_back({.figure = scaled(figure, factor),
                       .spaceAbove = paragraphGap + 2,
                       .leastScale = std::min(1.0, 0.85 / factor)});
}

double PageFlow::roomNeeded(std::size_t block) const {
    double needed = 0;
    for (const Block& each : blocks_ | std::views::drop(block)) {
        needed += each.spaceAbove + each.leastScale * each.figure.size.height();
        if (!each.keepsWithNext)
            break;
    }
    // What no page can hold has to be parted.
    const Block& first = blocks_[block];
    return needed > room_.height() ? first.spaceAbove + first.figure.size.height() : needed;
}

std::vector<std::vector<PlacedFigure>> PageFlow::paginated() const {
    std::vector<std::vector<PlacedFigure>> contents(1);
    double top = 0;
    const auto set = [&](const Block& block) {
        top += contents.back().empty() ? 0 : block.spaceAbove;
        const double factor = std::min(1.0, (room_.height() - top) / block.figure.size.height());
        contents.back().push_back({{0, top}, scaled(block.figure, factor)});
        top += contents.back().back().figure.size.height();
    };
    for (std::size_t i = 0; i < blocks_.size(); ++i) {
        if (top > 0 && top + roomNeeded(i) > room_.height()) {
            contents.emplace_back();
            top = 0;
            if (const auto header = blocks_[i].header)
                set(blocks_[*header]);
        }
        set(blocks_[i]);
    }
    return contents;
}

double PageFlow::roomLeft() const {
    const PlacedFigure last = paginated().back().back();
    return room_.height() - last.corner.y() - last.figure.size.height();
}

std::vector<Figure> PageFlow::pages() const {
    std::vector<Figure> pages;
    for (std::vector<PlacedFigure>& content : paginated())
        pages.push_back(composed(room_, std::move(content)));
    return pages;
}

} // namespace stainscope
