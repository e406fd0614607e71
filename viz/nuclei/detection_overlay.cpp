#include "viz/nuclei/detection_overlay.h"

#include "viz/figures/save_figure.h"
#include "viz/nuclei/nucleus_cells.h"
#include "viz/view/pane_marks.h"
#include "viz/view/shapes.h"

#include <QCoreApplication>
#include <QPaintEngine>
#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <array>
#include <numeric>
#include <ranges>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(DetectionOverlay)
};

constexpr double nucleusMicrons = 3.5;
constexpr double dotMicrons = 1.4;

/// By code. Light, since they lie on dark nuclei. The first is for nuclei without a class, and the
/// last for all the classes that get no colour of their own.
constexpr std::array<QRgb, 9> dotColours{0,        0x3DF59A, 0xFFE21F, 0x2BC8FF, 0xFF6A1F,
                                         0xFFFFFF, 0x0BA371, 0xFF9BE0, 0x9A9A9A};
constexpr std::uint8_t unclassedCode = 1;
constexpr std::uint8_t otherCode = dotColours.size() - 1;

/// By class. They follow the names, so a class keeps its colour among images that have the same.
std::vector<std::uint8_t> codesOfClasses(const std::vector<std::string>& classes) {
    std::vector<std::size_t> order(classes.size());
    std::ranges::iota(order, 0);
    std::ranges::sort(order, {}, [&](std::size_t index) -> auto& { return classes[index]; });
    std::vector<std::uint8_t> codes(classes.size());
    for (std::size_t place = 0; place < order.size(); ++place)
        codes[order[place]] = std::min<std::size_t>(unclassedCode + 1 + place, otherCode);
    return codes;
}

void paintDots(QPainter& painter, const PaneGeometry& pane, const NucleusCells& cells) {
    constexpr double printScale = printDpi / figurePointsPerInch;
    const QTransform toPixels = painter.paintEngine()->type() == QPaintEngine::Raster
                                    ? painter.deviceTransform()
                                    : QTransform::fromScale(printScale, printScale);
    const QTransform toPoints = toPixels.inverted();
    const auto toSlide = pane.toScreen.inverse();
    const double scale = toSlide.scale() / toPixels.m11();
    Tints tints;
    for (int code = 1; code < std::ssize(dotColours); ++code)
        tints.set(code, dotColours.at(code), cells.showsSingleNuclei(scale) ? 1 : 0.4);

    const QPainterStateGuard guard(&painter);
    painter.setRenderHints(QPainter::SmoothPixmapTransform | QPainter::Antialiasing, false);
    painter.setTransform(toPoints, true);
    // In strips, which stay in the processor's cache and keep a poster's memory small.
    constexpr int stripHeight = 2 * PixelMesh::largestBlock;
    const QRect pixels = toPixels.mapRect(pane.frame).toAlignedRect();
    for (QPoint corner = pixels.topLeft(); corner.y() <= pixels.bottom();
         corner.ry() += stripHeight) {
        QImage strip(pixels.width(), stripHeight, QImage::Format_ARGB32_Premultiplied);
        strip.fill(0);
        const PixelMesh mesh(strip.size(), PixelMesh::largestBlock, scale, [&](QPointF pixel) {
            return toSlide(toScreenPoint(toPoints.map(pixel + corner)));
        });
        tintCells(strip, mesh, cells, tints, 1);
        painter.drawImage(corner, strip);
    }
}

} // namespace

void DetectionOverlay::add(std::size_t slide, const SlideNuclei& nuclei, double mpp) {
    const std::vector<std::uint8_t> classCodes = codesOfClasses(nuclei.classes);
    std::vector<std::uint8_t> codes(nuclei.centres.size(), unclassedCode);
    std::array<std::size_t, dotColours.size()> counts{};
    for (const auto& [code, label] : std::views::zip(codes, nuclei.labels)) {
        code = label < 0 ? unclassedCode : classCodes[label];
        ++counts.at(code);
    }

    Dots dots{.cells = std::make_shared<NucleusCells>(
                  nuclei.centres, SlidePoint(), codes,
                  NucleusCells::Look{.nucleusRadius = nucleusMicrons / mpp,
                                     .markRadius = dotMicrons / mpp,
                                     .summary = NucleusCells::Summary::Prevailing}),
              .regions = nuclei.regions};
    dots.key.push_back(
        {(nuclei.isImported ? Text::tr("Imported nuclei: %L1") : Text::tr("Detected nuclei: %L1"))
             .arg(codes.size()),
         nuclei.labels.empty() ? QColor(dotColours[unclassedCode]) : QColor()});
    const auto addEntry = [&](const QString& name, std::uint8_t code) {
        if (counts.at(code) > 0)
            dots.key.push_back({name + ' ' + QLocale().toString(qulonglong{counts.at(code)}),
                                dotColours.at(code)});
    };
    for (const auto& [name, code] : std::views::zip(nuclei.classes, classCodes))
        if (code != otherCode)
            addEntry(QString::fromStdString(name), code);
    addEntry(Text::tr("other classes"), otherCode);
    addEntry(Text::tr("no class"), unclassedCode);
    slides_[slide] = std::move(dots);
}

void DetectionOverlay::paintPane(QPainter& painter, const PaneGeometry& pane) const {
    const auto found = slides_.find(pane.slide);
    if (found == slides_.end())
        return;
    const Dots& dots = found->second;
    paintDots(painter, pane, *dots.cells);
    for (const SlideOutline& region : dots.regions)
        paintOutline(painter, onScreen(region, pane), dotColours[unclassedCode], Qt::DashLine);
    // Above the scale bar.
    paintPaneKey(painter,
                 {pane.frame.left() + 6, pane.frame.bottom() - 46, pane.frame.width() - 12, 18},
                 dots.key);
}

std::shared_ptr<const Overlay>
DetectionOverlay::scrubbed(const std::function<std::string(std::string_view)>& scrub) const {
    auto copy = std::make_shared<DetectionOverlay>(*this);
    for (Dots& dots : copy->slides_ | std::views::values)
        for (KeyEntry& entry : dots.key | std::views::drop(1))
            entry.text = QString::fromStdString(scrub(entry.text.toStdString()));
    return copy;
}

} // namespace stainscope
