#pragma once

#include "viz/figures/figure.h"

#include <QColor>
#include <QStringList>

#include <optional>
#include <vector>

namespace stainscope {

struct TextStyle {
    int pixelSize = 13;
    bool bold = false;
    QColor colour{28, 30, 34};

    [[nodiscard]] double lineHeight() const { return 1.45 * pixelSize; }
};

constexpr QColor reportAccent{23, 84, 120};
constexpr QColor reportRule{205, 209, 215};
constexpr TextStyle faintText{12, false, {92, 97, 105}};

/// One line of plain text, which must fit.
Figure textLine(const QString& text, const TextStyle& style);
Figure filledBox(QSizeF size, const QColor& colour);

/// Sets plain text, tables and figures down a column, and breaks it into pages. Text of any length
/// runs on. All that it is given must paint on any thread.
class PageFlow {
public:
    explicit PageFlow(QSizeF room) : room_(room) {}

    [[nodiscard]] double width() const { return room_.width(); }

    // These three stay on one page with what follows.
    void heading(const QString& text);
    void subheading(const QString& text);
    void lead(const QString& text);

    void paragraph(const QString& text, const TextStyle& style = {});
    /// With a bar beside it.
    void callout(const QString& text, const QColor& colour);
    /// The header comes again on every page. Without one, the first column names the rows.
    void table(const QStringList& header, const std::vector<QStringList>& rows);
    /// The last heading and all since then stay on one page, if they fit on one.
    void keepSectionWhole();
    /// Shrunk to fit a page, and a little to fit the rest of this one.
    void figure(const Figure& figure);

    /// Below all that has been added so far.
    [[nodiscard]] double roomLeft() const;
    [[nodiscard]] std::vector<Figure> pages() const;

private:
    struct Block {
        Figure figure;
        double spaceAbove = 0;
        bool keepsWithNext = false;
        double leastScale = 1;
        /// The block to set above it at the top of a page.
        std::optional<std::size_t> header = {};
    };

    void addLines(const std::vector<Figure>& lines, double spaceAbove, bool keepsWithNext,
                  std::optional<std::size_t> header = {});
    void addText(const QString& text, const TextStyle& style, double spaceAbove,
                 bool keepsWithNext);
    [[nodiscard]] std::vector<std::vector<PlacedFigure>> paginated() const;
    /// The least that the block takes, with those that must share its page.
    [[nodiscard]] double roomNeeded(std::size_t block) const;

    QSizeF room_;
    std::vector<Block> blocks_;
    std::size_t sectionStart_ = 0;
};

} // namespace stainscope
