#pragma once

#include "core/io/table.h"

#include <QString>

class QWidget;

namespace stainscope {

class Document;

/// Asks for a file and writes the table, with its cases named as the document's exports are.
void saveCsv(const Document& document, QWidget* parent, const QString& name, ResultTable table);

} // namespace stainscope
