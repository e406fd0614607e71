#pragma once

#include "core/pipeline/cohort_summary.h"

#include <QTableWidget>

#include <span>

namespace stainscope {

/// The numbers behind a cohort's charts: n, mean and SD by label, and the test between the labels.
class StatisticsTable : public QTableWidget {
    Q_OBJECT

public:
    explicit StatisticsTable(QWidget* parent = nullptr);

    void setCohort(const CohortSummary& cohort, std::span<const Measure> measures,
                   LayerChoice layer);
};

} // namespace stainscope
