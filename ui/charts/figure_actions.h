#pragma once

#include "viz/figures/figure.h"

#include <QList>

#include <filesystem>
#include <functional>
#include <string>

class QAction;
class QToolButton;
class QWidget;

namespace stainscope {

class JobQueue;

/// Save, copy and add to the figure tray, for a widget's `figure`, which is asked for when needed.
/// `name` is the file name to suggest, without an extension.
QList<QAction*> figureActions(JobQueue& jobs, QWidget* parent, const QString& name,
                              const std::function<Figure()>& figure);

/// One button with `actions` as its menu, where there is no room for each.
QToolButton* saveButton(const QList<QAction*>& actions);

/// Asks for a file of a kind in `filter`, makes its `content` on this thread, and writes it in a
/// job. The queue reports an Error from either.
void askAndSave(JobQueue& jobs, QWidget* parent, const QString& name, const QString& filter,
                const std::function<std::string(const std::filesystem::path&)>& content);

} // namespace stainscope
