#include "ui/project/mpp_edit.h"

#include "core/slide/slide.h"

#include <QLocale>

namespace stainscope {

MppEdit::MppEdit(std::optional<double> mpp) {
    // Every digit, so that a value left alone stays the same and keeps its cache.
    if (mpp)
        setText(QString::number(*mpp, 'g', QLocale::FloatingPointShortest));
}

std::optional<double> MppEdit::mpp() const {
    const double typed = text().replace(',', '.').toDouble();
    return isPlausibleMpp(typed) ? std::optional(typed) : std::nullopt;
}

QString MppEdit::problem() const {
    if (mpp() || text().trimmed().isEmpty())
        return {};
    return tr("“%1” is no microscope's µm/px. Scans at 40× have about 0.25, and at 20× about 0.5.")
        .arg(text());
}

} // namespace stainscope
