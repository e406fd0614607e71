#pragma once

#include "core/pipeline/measure/focus_score.h"
#include "ui/jobs/job.h"

#include <QWidget>

#include <memory>
#include <optional>

class QLabel;
class QPushButton;

namespace stainscope {

class AnnotationSet;
class CaseViewer;
class Document;
class FocusList;
class JobNotice;

/// The focus score, which follows the case's Gland and Focus annotations while it is shown.
class FocusSection : public QWidget {
    Q_OBJECT

public:
    FocusSection(AnnotationSet& annotations, CaseViewer& viewer, QWidget* parent = nullptr);

    /// Empty while nothing is outlined, and until the lymphocytes have been found.
    [[nodiscard]] const std::optional<FocusScore>& score() const { return score_; }

    /// Asks first if the case has outlines already.
    void propose();

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    void layOut();
    void followSlides();
    /// Takes whichever step is next: survey, proposal or score.
    void advance();
    void startSurvey();
    void applyProposal(OwnOutlines own);
    void confirm();
    void setScore(std::optional<FocusScore> score, const QString& problem = {});
    void updateOverlay();

    Document& document_;
    AnnotationSet& annotations_;
    CaseViewer& viewer_;

    std::shared_ptr<const GlandSurvey> survey_;
    /// A proposal that waits for the survey.
    std::optional<OwnOutlines> wanted_;
    std::optional<FocusScore> score_;
    bool hasOverlay_ = false;
    LatestJob scoring_;

    QLabel* title_;
    QLabel* summary_;
    QLabel* unreviewed_;
    QLabel* warnings_;
    QWidget* tools_;
    QPushButton* confirm_;
    FocusList* list_;
    JobNotice* job_;
};

} // namespace stainscope
