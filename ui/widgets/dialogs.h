#pragma once

#include <QFileDialog>

#include <filesystem>
#include <functional>
#include <vector>

// No dialog runs an event loop of its own, so jobs keep delivering and nothing is re-entered.
namespace stainscope {

/// Modal to its window, and deleted when it closes.
void openDialog(QDialog* dialog);

using OnPaths = std::function<void(const std::vector<std::filesystem::path>&)>;

/// `onChosen` gets at least one path. The dialog opens once control is back in the event loop, so
/// the caller can still adjust it.
QFileDialog* askForPaths(QWidget* parent, const QString& title, QFileDialog::FileMode mode,
                         const QString& filter, OnPaths onChosen);

/// Suggests `suggestion`, and gives a bare name the suffix of the kind chosen from `filter`.
QFileDialog* askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                            const QString& filter, OnPaths onChosen);

} // namespace stainscope
