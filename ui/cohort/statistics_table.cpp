#include "ui/cohort/statistics_table.h"

#include "viz/charts/axis_scale.h"
#include "viz/charts/cohort_charts.h"
#include "viz/charts/measure_charts.h"

#include <QHeaderView>

namespace stainscope {

StatisticsTable::StatisticsTable(QWidget* parent) : QTableWidget(parent) {
    setAccessibleName(tr("Statistics by label"));
    setEditTriggers(NoEditTriggers);
    setSelectionBehavior(SelectRows);
    setAlternatingRowColors(true);
    setShowGrid(false);
    setTabKeyNavigation(false);
    verticalHeader()->hide();
    verticalHeader()->setDefaultSectionSize(fontMetrics().height() + 6);
}

void StatisticsTable::setCohort(const CohortSummary& cohort, std::span<const Measure> measures,
                                LayerChoice layer) {
    const std::vector<std::size_t> labels = comparedLabels(cohort);
    QStringList header{tr("Measure"), tr("Of")};
    for (const std::size_t label : labels)
        header << tr("%1: n").arg(QString::fromStdString(cohort.labels[label])) << tr("Mean")
               << tr("SD");
    header << tr("p") << tr("Adjusted p") << tr("Test");
    setRowCount(0);
    setColumnCount(static_cast<int>(header.size()));
    setHorizontalHeaderLabels(header);

    for (const Measure measure : measures) {
        for (const LabelComparison& one : compareLabels(cohort, measure, layer)) {
            QStringList cells{describe(measure).title, subjectLabel(measure, one.subject)};
            for (const std::size_t label : labels)
                cells << QString::number(one.summaries[label].count)
                      << formatValue(one.summaries[label].mean, 5)
                      << formatValue(one.summaries[label].sd, 5);
            cells << formatP(one.test.p) << formatP(one.adjustedP)
                  << QString::fromStdString(one.testName);

            insertRow(rowCount());
            for (int column = 0; column < cells.size(); ++column) {
                auto* item = new QTableWidgetItem(cells[column]);
                if (column >= 2 && column < cells.size() - 1)
                    item->setTextAlignment(Qt::AlignRight | Qt::AlignVCenter);
                setItem(rowCount() - 1, column, item);
            }
        }
    }
    resizeColumnsToContents();
}

} // namespace stainscope
