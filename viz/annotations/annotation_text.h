#pragma once

#include "core/pipeline/case_annotations.h"

#include <QString>

#include <optional>

namespace stainscope {

/// "Rectangle", "Ruler" and so on.
QString kindText(const Roi& roi);

/// "1.25 mm²", "340 µm" or "12 points". In pixels if there is no `mpp`.
QString sizeText(const Roi& roi, std::optional<double> mpp);
QString lengthText(const RoiSize& size);

} // namespace stainscope
