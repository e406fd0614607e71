#include "viz/figures/patch_gallery.h"

#include "core/pipeline/patch_facts.h"
#include "viz/figures/plain_text.h"
#include "viz/view/colours.h"
#include "viz/view/pane_marks.h"
#include "viz/view/patch_picture.h"
#include "viz/view/text_line.h"

#include <QCoreApplication>
#include <QPainter>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(PatchGallery)
};

constexpr std::size_t patchesInRow = 8;
constexpr double side = 96;

Figure rowHeading(const QString& heading) {
    const QRectF area(0, 0, 18, side);
    return {area.size(), [=](QPainter& painter) {
                painter.setPen(ViewColours().text);
                PlainText{heading, 12, true}.paintUpwards(painter, area, Qt::AlignCenter);
            }};
}

Figure patchTile(const QImage& picture, const std::string& stain, float value) {
    const PlainText caption{QString::fromStdString(stain) + '\n' +
                                QString::number(value, 'g', 3).replace('-', "−"),
                            11};
    const QRectF below(0, side + 6, side, caption.size(side).height());
    return {{side, below.bottom()}, [=](QPainter& painter) {
                const QRectF square(0, 0, side, side);
                painter.fillRect(square, ViewColours().caption);
                painter.drawImage(square, picture);
                painter.fillRect(QRectF(0, side, side, 3), stainColour(stain));
                painter.setPen(ViewColours().text);
                caption.paint(painter, below, Qt::AlignHCenter);
            }};
}

Figure scaleBelowTiles(double patchMicrons) {
    const ScaleBar bar = scaleBarFor(patchMicrons / side, side);
    const QRectF area(28, 0, side + 60, 14);
    return {{area.right(), area.bottom()}, [=](QPainter& painter) {
                TextLine line(painter, area);
                painter.fillRect(line.take(bar.points, 4), Qt::black);
                line.write(bar.label, ViewColours().text);
            }};
}

} // namespace

Figure patchGallery(const CaseSlides& slides, const CasePatches& patches, const Heatmap& heatmap) {
    // With few patches, none may stand in both rows.
    const auto scored = static_cast<std::size_t>(
        std::ranges::count_if(heatmap.values, [](float value) { return !std::isnan(value); }));
    const std::size_t count = std::clamp<std::size_t>(scored / 2, 1, patchesInRow);

    std::vector<Figure> tiles;
    for (const End end : {End::Highest, End::Lowest}) {
        tiles.push_back(rowHeading(end == End::Highest ? Text::tr("Highest") : Text::tr("Lowest")));
        for (const std::size_t node : extremeNodes(heatmap.values, end, count))
            tiles.push_back(patchTile(patchPicture(slides, patches, node, patchPixels),
                                      slides.slides[patches.placeOf(node).slide].entry.stain,
                                      heatmap.values[node]));
    }
    Figure grid = figureGrid(std::move(tiles), static_cast<int>(count) + 1);
    for (std::size_t slide = 0; slide < patches.grids.size(); ++slide)
        if (const auto mpp = slides.slides[slide].mpp; mpp && !patches.grids[slide].corners.empty())
            return figureGrid({grid, scaleBelowTiles(*mpp * patches.grids[slide].side)}, 1);
    return grid;
}

} // namespace stainscope
