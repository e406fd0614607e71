#pragma once

#include "core/pipeline/measures.h"
#include "viz/charts/chart.h"

#include <QWidget>

#include <array>
#include <vector>

class QComboBox;
class QLabel;

namespace stainscope {

class ChartView;
class Document;
class LayerBox;

/// The shown case's plots, a topic at a time, for a narrow dock. A click leads to the tissue: on a
/// stain to its highest patch, on a cell to its edges, on a layer to that layer.
class CaseCharts : public QWidget {
    Q_OBJECT

public:
    explicit CaseCharts(Document& document, QWidget* parent = nullptr);

private:
    struct Panel {
        ChartView* view = nullptr;
        QLabel* note = nullptr;
    };

    void showAnalysis();
    void showCharts();
    void follow(Measure measure, const ChartHit& hit);
    void revealHighestPatch(int stain);
    [[nodiscard]] std::vector<Measure> shownMeasures() const;

    Document& document_;
    CaseMeasures measures_;
    QLabel* absence_;
    QWidget* content_;
    QComboBox* topic_;
    LayerBox* layer_;
    std::array<Panel, 2> panels_;
};

} // namespace stainscope
