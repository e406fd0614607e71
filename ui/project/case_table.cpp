#include "ui/project/case_table.h"

#include "core/io/files.h"
#include "ui/widgets/text.h"

#include <QHeaderView>

namespace stainscope {

CaseTable::CaseTable(QWidget* parent) : QTableView(parent) {
    setModel(cells_);
    setAccessibleName(tr("Slides by patient and stain"));
    setEditTriggers(NoEditTriggers);
    setSelectionMode(NoSelection);
    setTabKeyNavigation(false);
    setShowGrid(false);
    setAlternatingRowColors(true);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 8);
    horizontalHeader()->setDefaultAlignment(Qt::AlignLeft);
    horizontalHeader()->setMinimumSectionSize(64);
    horizontalHeader()->setStretchLastSection(true);
}

void CaseTable::setCases(const std::vector<Case>& cases) {
    cells_->clear();
    const QStringList leading{tr("Patient"), tr("Label")};
    QStringList stains;
    for (const Case& each : cases) {
        QMap<qsizetype, QStringList> files;
        for (const SlideEntry& slide : each.slides) {
            const QString stain = QString::fromStdString(slide.stain);
            if (!stains.contains(stain))
                stains << stain;
            files[stains.indexOf(stain)]
                << toQString((slide.path.empty() ? slide.features : slide.path).filename());
        }
        const int row = cells_->rowCount();
        cells_->appendRow({new QStandardItem(QString::fromStdString(each.id)),
                           new QStandardItem(QString::fromStdString(each.label))});
        for (const auto& [stain, names] : files.asKeyValueRange()) {
            auto* cell =
                new QStandardItem(names.size() == 1 ? "●" : tr("● × %1").arg(names.size()));
            cell->setToolTip(plainToolTip(names.join('\n')));
            cell->setAccessibleText(names.join(", "));
            cells_->setItem(row, static_cast<int>(leading.size() + stain), cell);
        }
    }
    cells_->setHorizontalHeaderLabels(leading + stains);
    resizeColumnsToContents();
}

} // namespace stainscope
