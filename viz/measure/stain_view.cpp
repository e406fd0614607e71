#include "viz/measure/stain_view.h"

#include "core/pipeline/measure/dab_tally.h"
#include "core/pipeline/nuclei/slide_nuclei.h"
#include "viz/view/cells.h"
#include "viz/view/text_line.h"
#include "viz/view/tile_sampler.h"

#include <QLocale>
#include <QObject>
#include <QPainter>
#include <QPainterStateGuard>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

namespace stainscope {
namespace {

constexpr std::array allDyes{Dye::Haematoxylin, Dye::Eosin, Dye::Dab};
constexpr int stepsPerDensity = 400;
constexpr int rampLength = 3 * stepsPerDensity;

using Ramp = std::array<QRgb, rampLength>;

const Ramp& rampOf(Dye dye) {
    static const auto ramps = [] {
        std::array<Ramp, allDyes.size()> made{};
        for (const Dye each : allDyes)
            for (int step = 0; step < rampLength; ++step)
                made[std::to_underlying(each)][step] = dyeColour(each, 1. * step / stepsPerDensity);
        return made;
    }();
    return ramps[std::to_underlying(dye)];
}

QString nameOf(Dye dye) {
    const std::array names{QObject::tr("Haematoxylin"), QObject::tr("Eosin"), QObject::tr("DAB")};
    return names[std::to_underlying(dye)];
}

std::span<QRgb> pixelsOf(QImage& picture) {
    return {reinterpret_cast<QRgb*>(picture.bits()), picture.sizeInBytes() / sizeof(QRgb)};
}

void isolate(QImage& picture, const StainSeparation& separation, Dye dye) {
    const Ramp& ramp = rampOf(dye);
    for (QRgb& pixel : pixelsOf(picture))
        pixel = ramp[std::clamp(static_cast<int>(separation.density(dye, pixel) * stepsPerDensity),
                                0, rampLength - 1)];
}

/// Three parts of the tint to one of the tissue, whose texture stays visible.
QRgb tinted(QRgb pixel) {
    const auto quarter = [](QRgb colour) { return (colour >> 2U) & 0x3f3f3fU; };
    return 0xff000000U + 3 * quarter(dabPositiveColour.rgb()) + quarter(pixel);
}

void markPositive(QImage& picture, const PixelMesh& mesh, const TissueMask& tissue,
                  const StainSeparation& separation, double threshold) {
    const RasterCells ground(tissue.ground, tissue.area);
    const int level = dabLevelFrom(threshold);
    const std::span<QRgb> pixels = pixelsOf(picture);
    const std::size_t width = picture.width();
    std::array<std::uint8_t, PixelMesh::largestBlock> codes{};
    mesh.forEachRun([&](const PixelRun& run) {
        bool hasCodes = false;
        QRgb* first = &pixels[run.y * width + run.x];
        for (int i = 0; i < run.count; ++i) {
            if (dabLevelOf(separation.density(Dye::Dab, first[i])) < level)
                continue;
            if (!std::exchange(hasCodes, true))
                ground.codesAlong(run, codes.data());
            if (Ground{codes[i]} == Ground::Tissue)
                first[i] = tinted(first[i]);
        }
    });
}

void paintRamp(QPainter& painter, TextLine& line, Dye dye, const ViewColours& colours) {
    constexpr double highest = 1.5;
    constexpr double width = 90;
    line.makeRoom(line.widthOf(nameOf(dye), true) + width + 50);
    line.write(nameOf(dye), colours.text, true);
    line.write(QLocale().toString(0), colours.text);
    if (const QRectF bar = line.take(width, 12); !bar.isEmpty()) {
        painter.drawImage(bar, QImage(reinterpret_cast<const uchar*>(rampOf(dye).data()),
                                      qRound(highest * stepsPerDensity), 1, QImage::Format_RGB32));
        painter.setPen(QPen(colours.faintText, 0.5));
        painter.setBrush(Qt::NoBrush);
        painter.drawRect(bar);
    }
    line.write(QLocale().toString(highest), colours.text);
    line.skip(12);
}

} // namespace

StainSeparations separateStains(const CaseSlides& slides) {
    StainSeparations separations;
    for (const CaseSlide& slide : slides.slides) {
        const Staining staining = stainingOf(slide.entry.stain);
        const bool isKnown = staining == Staining::HaematoxylinEosin || hasDab(slide.entry.stain);
        separations.push_back(slide.slide && isKnown ? std::make_shared<StainSeparation>(
                                                           staining, glassColour(*slide.slide))
                                                     : nullptr);
    }
    return separations;
}

StainView::StainView(Kind kind, const CaseSlides& slides, const StainSeparations& separations,
                     const DabThresholds& thresholds)
    : kind_(kind), slides_(separations.size()) {
    for (std::size_t slide = 0; slide < separations.size(); ++slide) {
        if (!separations[slide])
            continue;
        const bool isDab = separations[slide]->staining() == Staining::HaematoxylinDab;
        const Dye dye = kind == Kind::Haematoxylin ? Dye::Haematoxylin
                        : isDab                    ? Dye::Dab
                                                   : Dye::Eosin;
        if (isDab || kind != Kind::DabPositive)
            slides_[slide] = {separations[slide], dye,
                              thresholds.of(slides.slides[slide].entry.stain)};
    }
}

bool StainView::changes(std::size_t slide) const {
    return slide < slides_.size() && slides_[slide];
}

QImage StainView::render(const CaseSlide& own, std::size_t slide, const VisibleTiles& tiles,
                         const PixelMesh& mesh) const {
    const Shown& shown = *slides_[slide];
    // On glass, since the dark theme's ground would be taken for dye.
    QImage picture = sampleTiles(tiles, mesh, shown.separation->glass());
    if (kind_ != Kind::DabPositive)
        isolate(picture, *shown.separation, shown.dye);
    else if (own.tissue)
        markPositive(picture, mesh, *own.tissue, *shown.separation, shown.threshold);
    return picture;
}

QString StainView::caption(std::size_t slide) const {
    if (!changes(slide))
        return kind_ == Kind::DabPositive ? QObject::tr("no DAB") : QObject::tr("not separated");
    if (kind_ == Kind::DabPositive)
        return QObject::tr("DAB ≥ %L1").arg(slides_[slide]->threshold, 0, 'f', 2);
    return nameOf(slides_[slide]->dye);
}

void StainView::paintLegend(QPainter& painter, const QRectF& area,
                            const ViewColours& colours) const {
    const QPainterStateGuard guard(&painter);
    TextLine line(painter, area.adjusted(8, 0, -8, 0));
    if (kind_ == Kind::DabPositive) {
        line.swatch(dabPositiveColour);
        line.write(QObject::tr("DAB-positive tissue"), colours.text, true);
        line.write(QObject::tr("Thresholds are optical densities."), colours.faintText);
        line.write(QObject::tr("Fine staining shows only when zoomed in."), colours.faintText);
        return;
    }
    for (const Dye dye : allDyes)
        if (std::ranges::any_of(slides_, [&](const auto& one) { return one && one->dye == dye; }))
            paintRamp(painter, line, dye, colours);
    line.write(QObject::tr("Optical density"), colours.faintText);
}

} // namespace stainscope
