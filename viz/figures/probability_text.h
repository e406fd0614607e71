#pragma once

#include <QString>

namespace stainscope {

/// Never 0% or 100%: no model is that sure.
QString probabilityText(double probability);

} // namespace stainscope
