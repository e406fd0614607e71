#pragma once

#include "ui/document/document.h"

#include <QDialog>

#include <filesystem>

namespace stainscope {

/// Copies a model bundle into the project, or makes one from a checkpoint of BioX-CPath's authors.
class AddModelDialog : public QDialog {
    Q_OBJECT

public:
    AddModelDialog(Document& document, const std::filesystem::path& file, QWidget* parent);

    /// Asks for the file, then opens the dialog.
    static void ask(Document& document, QWidget* parent);
};

} // namespace stainscope
