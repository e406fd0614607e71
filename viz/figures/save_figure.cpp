#include "viz/figures/save_figure.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <QBuffer>
#include <QCoreApplication>
#include <QImageWriter>
#include <QPainter>
#include <QPainterStateGuard>
#include <QPdfWriter>
#include <QSvgGenerator>

#include <cmath>

namespace stainscope {
namespace {

constexpr double maxPixels = 250e6;

void paintWith(QPainter& painter, const Figure& figure) {
    const QPainterStateGuard guard(&painter);
    painter.setRenderHints(QPainter::Antialiasing | QPainter::TextAntialiasing |
                           QPainter::SmoothPixmapTransform);
    painter.fillRect(QRectF({}, figure.size), Qt::white);
    figure.paint(painter);
}

void paintOn(QPaintDevice& device, const Figure& figure) {
    QPainter painter(&device);
    paintWith(painter, figure);
}

void setDpi(QImage& image, double dpi) {
    const int dotsPerMetre = qRound(dpi / 0.0254);
    image.setDotsPerMeterX(dotsPerMetre);
    image.setDotsPerMeterY(dotsPerMetre);
}

std::string encodeSvg(const Figure& figure) {
    QBuffer bytes;
    QSvgGenerator svg(QSvgGenerator::SvgVersion::Svg11); // SVG Tiny cannot clip.
    svg.setOutputDevice(&bytes);
    svg.setResolution(qRound(figurePointsPerInch));
    svg.setSize(figure.size.toSize());
    svg.setViewBox(QRectF({}, figure.size));
    paintOn(svg, figure);
    // XML has no way to write control characters, and a name may hold one.
    std::string text = bytes.data().toStdString();
    std::erase_if(text, [](unsigned char byte) { return byte < ' ' && byte != '\n'; });
    return text;
}

} // namespace

QImage renderFigure(const Figure& figure, int dpi) {
    const double ratio = dpi / figurePointsPerInch;
    const QSizeF pixels = figure.size * ratio;
    if (pixels.width() * pixels.height() > maxPixels)
        throw Error("At {} dpi the figure would have {:.0f} × {:.0f} pixels, and the limit is {} "
                    "megapixels. Choose a lower resolution.",
                    dpi, pixels.width(), pixels.height(), maxPixels / 1e6);
    QImage image(pixels.toSize(), QImage::Format_RGB32);
    if (image.isNull())
        throw Error("Cannot make a figure of {:.0f} × {:.0f} pixels.", pixels.width(),
                    pixels.height());
    image.fill(Qt::white);

    // Fonts that are sized in points would otherwise be scaled twice.
    setDpi(image, figurePointsPerInch);
    image.setDevicePixelRatio(ratio);
    paintOn(image, figure);
    image.setDevicePixelRatio(1);
    setDpi(image, dpi);
    return image;
}

std::string encodePdf(std::span<const Figure> pages, const QString& title,
                      const Progress& progress) {
    QBuffer bytes;
    bytes.open(QIODevice::WriteOnly);
    QPdfWriter pdf(&bytes);
    pdf.setCreator("Stainscope");
    pdf.setTitle(title);
    pdf.setResolution(qRound(figurePointsPerInch));
    pdf.setPageSize(QPageSize(pages.front().size / figurePointsPerInch, QPageSize::Inch, {},
                              QPageSize::ExactMatch));
    pdf.setPageMargins({});
    QPainter painter(&pdf);
    for (std::size_t page = 0; page < pages.size(); ++page) {
        progress.step(page, pages.size()).report(0, "Drawing the pages");
        if (page > 0)
            pdf.newPage();
        paintWith(painter, pages[page]);
    }
    painter.end();
    return bytes.data().toStdString();
}

std::string encodeFigure(const std::filesystem::path& path, const Figure& figure, int dpi) {
    const QString extension = toQString(path.extension()).toLower();
    if (extension == ".svg")
        return encodeSvg(figure);
    if (extension == ".pdf")
        return encodePdf({&figure, 1});
    const bool png = extension == ".png";
    if (!png && extension != ".tif" && extension != ".tiff")
        throw Error("Cannot write {}: a figure's name ends in .png, .tif, .svg or .pdf.",
                    path.string());
    QBuffer bytes;
    bytes.open(QIODevice::ReadWrite);
    QImageWriter writer(&bytes, png ? "png" : "tiff");
    // zlib's default level would be most of an export's time, and gains little on tissue.
    constexpr int zlibsFastest = 15;
    constexpr int lzw = 1;
    writer.setCompression(png ? zlibsFastest : lzw);
    if (!writer.write(renderFigure(figure, dpi)))
        throw Error("Cannot write {}: {}.", path.string(), writer.errorString().toStdString());
    return bytes.data().toStdString();
}

void saveFigure(const std::filesystem::path& path, const Figure& figure, int dpi) {
    writeFile(path, encodeFigure(path, figure, dpi));
}

QString figureFileFilter() {
    return QCoreApplication::translate(
        "Figure", "PNG image (*.png);;TIFF image (*.tif *.tiff);;SVG drawing (*.svg);;PDF (*.pdf)");
}

} // namespace stainscope
