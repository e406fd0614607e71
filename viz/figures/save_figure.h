#pragma once

#include "core/base/progress.h"
#include "viz/figures/figure.h"

#include <QImage>

#include <filesystem>
#include <span>
#include <string>

namespace stainscope {

constexpr int printDpi = 300;

/// Throws an Error past 250 megapixels. While it is painted, the image's devicePixelRatio() is
/// dpi ÷ 96.
QImage renderFigure(const Figure& figure, int dpi = printDpi);

/// Writes PNG or TIFF at `dpi`, SVG or PDF, as the extension says. The file is replaced whole or,
/// with an Error, not at all. It names no user, machine or path.
void saveFigure(const std::filesystem::path& path, const Figure& figure, int dpi = printDpi);

/// What saveFigure() would write.
std::string encodeFigure(const std::filesystem::path& path, const Figure& figure,
                         int dpi = printDpi);

/// Pages of one size, with real text. `title` is the only thing that the file says of itself.
std::string encodePdf(std::span<const Figure> pages, const QString& title = {},
                      const Progress& progress = {});

/// For a file dialog.
QString figureFileFilter();

} // namespace stainscope
