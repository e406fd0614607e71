#pragma once

#include "core/pipeline/reader_agreement.h"
#include "ui/document/document.h"
#include "viz/charts/chart_view.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QListWidget>

#include <optional>

namespace stainscope {

/// How each reader agrees with the chosen model, and the way to the cases where they do not.
class AgreementDialog : public QDialog {
    Q_OBJECT

public:
    explicit AgreementDialog(Document& document, QWidget* parent = nullptr);

protected:
    void showEvent(QShowEvent* event) override;

private:
    void measureIfStale();
    void setAgreement(ReaderAgreement agreement, const QString& status);
    void showGroup();
    void listCases();
    /// Null if there is none.
    [[nodiscard]] const Agreement* group() const;
    [[nodiscard]] MatrixChart chart() const;
    [[nodiscard]] Figure figure() const;

    Document& document_;
    ReaderAgreement agreement_;
    /// What `agreement_` is, or is about to be, the result for.
    QString measuredFor_;
    /// As (verdict, diagnosis). Without one, all disagreeing cases are listed.
    std::optional<QPoint> cell_;
    LatestJob job_;

    QComboBox* groups_ = new QComboBox;
    QLabel* kappa_;
    QLabel* status_;
    ChartView* table_ = new ChartView;
    QLabel* casesTitle_;
    QListWidget* cases_ = new QListWidget;
    QWidget* result_ = new QWidget;
};

} // namespace stainscope
