#pragma once

#include "ui/document/analysis_runner.h"

#include <QCheckBox>
#include <QGridLayout>
#include <QLabel>
#include <QPushButton>
#include <QWidget>

#include <vector>

namespace stainscope {

/// What the verdict would be without some stains or a drawn region. It changes nothing in the case.
class WhatIfPanel : public QWidget {
    Q_OBJECT

public:
    WhatIfPanel(Document& document, AnalysisRunner& runner, QWidget* parent = nullptr);

    /// The patches in the region that the user drew. None to take it back.
    void leaveOutRegion(std::vector<std::size_t> nodes);

Q_SIGNALS:
    void drawRegionRequested();
    void regionCleared();

private:
    struct StainRow {
        QCheckBox* leftOut;
        QLabel* effect;
    };

    void listStains();
    void ask();
    void tryEachStain();
    [[nodiscard]] std::vector<std::size_t> nodesOfStain(std::size_t stain) const;
    [[nodiscard]] QString changeText(const std::vector<float>& probabilities) const;

    Document& document_;
    AnalysisRunner& runner_;
    QGridLayout* stainGrid_ = new QGridLayout;
    std::vector<StainRow> stains_;
    std::vector<std::size_t> regionNodes_;
    QPushButton* tryEach_;
    QPushButton* clearRegion_;
    QLabel* answer_;
    QLabel* detail_;
    LatestJob asking_;
    LatestJob trying_;
};

} // namespace stainscope
