#pragma once

#include "core/cohort/reading/reading.h"

#include <QWidget>

#include <vector>

namespace stainscope {

/// What readers have committed on a case, amendments and all.
class ReadingHistory : public QWidget {
    Q_OBJECT

public:
    explicit ReadingHistory(QWidget* parent = nullptr);

    /// As loadReadings() orders them.
    void setReadings(const std::vector<Reading>& readings);

private:
    void add(const Reading& reading, bool isAmendment);

    std::vector<Reading> readings_;
};

} // namespace stainscope
