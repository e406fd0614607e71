#pragma once

#include "core/pipeline/measure/attention_dab.h"

#include <QWidget>

#include <vector>

namespace stainscope {

class ChartView;
class Document;
class JobNotice;
class StainChoices;

/// The model's attention against DAB, patch by patch. Empty while the case has no analysis.
class AttentionSection : public QWidget {
    Q_OBJECT

public:
    AttentionSection(Document& document, const StainChoices& choices, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void compareAgain();
    void compare();
    void plot();
    void saveTable();

    Document& document_;
    const StainChoices& choices_;
    std::vector<AttentionAndDab> stains_;

    QWidget* content_;
    ChartView* chart_;
    JobNotice* job_;
};

} // namespace stainscope
