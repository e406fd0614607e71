#pragma once

#include "viz/figures/figure.h"

#include <QList>

#include <functional>

class QAction;
class QWidget;

namespace stainscope {

/// "Save figure…" and "Copy figure" for a widget's charts, which `figure` is asked for when needed.
/// `name` is the file name to suggest, without an extension.
QList<QAction*> figureActions(QWidget* parent, const QString& name,
                              const std::function<Figure()>& figure);

/// Asks for a file of one of the kinds in `filter`, and shows any Error that `save` throws.
void askAndSave(QWidget* parent, const QString& name, const QString& filter,
                const std::function<void(const QString& path)>& save);

} // namespace stainscope
