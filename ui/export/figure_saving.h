#pragma once

#include "viz/figures/figure.h"

#include <QString>

class QFileDialog;
class QWidget;

namespace stainscope {

class JobQueue;
class Workbench;

/// The window that the widget is in, or belongs to. Null if there is none.
Workbench* workbenchOf(QWidget* widget);

/// Starts the dialog in the folder of the last export, and remembers the next.
void useExportFolder(QFileDialog& dialog, const QString& suggestion);

/// Asks for a file, its format and its resolution, and draws the figure afresh in a job.
void askToSaveFigure(JobQueue& jobs, QWidget* parent, const QString& name, const Figure& figure);

/// At the resolution that was last chosen.
void copyFigure(JobQueue& jobs, QWidget* parent, const Figure& figure);

} // namespace stainscope
