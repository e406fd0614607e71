#pragma once

#include "core/pipeline/measure/dab_measurement.h"

#include <QWidget>

#include <optional>
#include <vector>

class QLabel;
class QPushButton;
class QVBoxLayout;

namespace stainscope {

class AnnotationSet;
class DabCard;
class Document;
class JobNotice;
class StainChoices;

/// DAB on every stain, in the selected shape or else in all the tissue. It starts measuring only
/// while it is shown.
class DabSection : public QWidget {
    Q_OBJECT

public:
    DabSection(AnnotationSet& annotations, StainChoices& choices, QWidget* parent = nullptr);

    /// Empty until the areas have been measured.
    [[nodiscard]] const std::vector<StainDab>& results() const { return results_; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    void followSlides();
    void followSelection();
    void measureAgain();
    void measure();
    void setResults(std::vector<StainDab> results);
    [[nodiscard]] QString regionText() const;
    void saveTable();

    Document& document_;
    AnnotationSet& annotations_;
    StainChoices& choices_;

    std::optional<Annotation> region_;
    std::vector<StainDab> results_;
    /// Counts the measurements, so that the early news of an old one is dropped.
    int request_ = 0;

    QLabel* regionLabel_;
    QLabel* hint_;
    QPushButton* save_;
    QVBoxLayout* cardColumn_;
    std::vector<DabCard*> cards_;
    JobNotice* job_;
};

} // namespace stainscope
