#pragma once

#include "ui/document/analysis_runner.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QWidget>

namespace stainscope {

class ProbabilityBars;

/// The shown case's verdict with all that qualifies it, or else the way to get one.
class VerdictPanel : public QWidget {
    Q_OBJECT

public:
    VerdictPanel(Document& document, AnalysisRunner& runner, QWidget* parent = nullptr);

Q_SIGNALS:
    void runRequested();
    void trainRequested();
    void addModelRequested();

private:
    QWidget* makeResult();
    QWidget* makeNoModel();
    void refreshModels();
    void refresh();
    void refreshOwnReading();
    void showAnalysis(const Analysis& analysis);
    [[nodiscard]] QString statusText() const;
    [[nodiscard]] bool isUnderWay() const;

    Document& document_;
    AnalysisRunner& runner_;
    QLabel* caseName_;
    QComboBox* models_ = new QComboBox;
    QLabel* status_;
    QLabel* failure_;
    QPushButton* run_ = new QPushButton;
    QLabel* headline_;
    QLabel* synthetic_;
    ProbabilityBars* bars_;
    QLabel* spread_;
    QLabel* ownReading_;
    QLabel* warnings_;
    QWidget* result_;
    QWidget* noModel_;
};

} // namespace stainscope
