#pragma once

#include "core/cohort/pseudonyms.h"

#include <QDialog>

namespace stainscope {

class Document;

/// Every case beside its pseudonym, to search in either direction and to open.
class PseudonymDialog : public QDialog {
    Q_OBJECT

public:
    PseudonymDialog(Document& document, const Anonymiser& anonymiser, QWidget* parent);
};

} // namespace stainscope
