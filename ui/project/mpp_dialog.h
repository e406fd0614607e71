#pragma once

#include "ui/document/document.h"

#include <QDialog>

namespace stainscope {

/// Sets or corrects the µm/px of one slide of the shown case.
class MppDialog : public QDialog {
    Q_OBJECT

public:
    MppDialog(Document& document, std::size_t slide, QWidget* parent);
};

} // namespace stainscope
