#include "ui/measure/save_csv.h"

#include "core/cohort/pseudonyms.h"
#include "ui/charts/figure_actions.h"
#include "ui/document/document.h"

#include <utility>

namespace stainscope {

void saveCsv(const Document& document, QWidget* parent, const QString& name, ResultTable table) {
    askAndSave(document.jobs(), parent, name, QObject::tr("CSV table (*.csv)"),
               [table = std::move(table), project = document.sharedProject(),
                naming = document.exportNaming()](const std::filesystem::path&) {
                   return toCsv(Anonymiser(*project, naming).scrubbed(table));
               });
}

} // namespace stainscope
