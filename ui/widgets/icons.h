#pragma once

#include <QIcon>

namespace stainscope {

/// The shape of resources/icons/`name`.svg, in the text colour of whichever theme is on.
QIcon themedIcon(const QString& name);

QIcon applicationIcon();

} // namespace stainscope
