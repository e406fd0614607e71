#pragma once

#include "core/pipeline/training_cohort.h"
#include "ui/document/document.h"
#include "ui/training/options_form.h"

#include <QDialog>
#include <QHBoxLayout>
#include <QLabel>
#include <QProgressBar>
#include <QPushButton>
#include <QTimer>

#include <functional>
#include <utility>

namespace stainscope {

/// What training and comparing share: the cohort's counts and problems, the options, and one button
/// that starts, cancels and resumes. Closing it leaves the job running.
class RunDialog : public QDialog {
    Q_OBJECT

public:
    [[nodiscard]] bool isRunning() const { return !job_.isNull(); }

    /// Calls what it is given once the user has accepted the encoder's licence.
    using LicenceGate = std::function<void(const std::function<void()>& proceed)>;
    /// A run that needs the encoder starts only through it.
    void setLicenceGate(LicenceGate gate) { licenceGate_ = std::move(gate); }

protected:
    RunDialog(Document& document, OptionsForm::Purpose purpose, QString verb, QWidget* parent);

    /// May throw an Error.
    [[nodiscard]] virtual TrainingPlan plan() const = 0;
    [[nodiscard]] virtual bool needsEncoder() const;
    /// Called only for a plan without problems.
    virtual Job* start(const JobQueue::OnFailure& onFailure) = 0;
    /// The first time that the dialog shows with a project.
    virtual void meetProject() = 0;

    [[nodiscard]] Document& document() const { return document_; }
    [[nodiscard]] OptionsForm& options() const { return *options_; }
    void setContent(QWidget* content);
    /// Plans again, and shows the outcome.
    void check();
    /// What the running job has to say of the cohort. It stays until the next run.
    void addNote(const std::string& note);
    /// Until an option changes.
    void offerToResume();

    void showEvent(QShowEvent* event) override;

private:
    QWidget* makeSidebar();
    void followProject();
    void showPlan(const TrainingPlan& planned);
    void startOrCancel();
    void begin();
    void showStatus();

    Document& document_;
    const QString verb_;
    OptionsForm* options_;
    QHBoxLayout* body_ = new QHBoxLayout;
    QLabel* counts_;
    QLabel* problems_;
    QLabel* notes_;
    QLabel* skipped_;
    QLabel* status_;
    QProgressBar* progress_ = new QProgressBar;
    QPushButton* button_ = new QPushButton;
    QTimer statusTimer_;

    LicenceGate licenceGate_;
    bool knowsProject_ = false;
    bool resumable_ = false;
    std::string failure_;
    std::vector<std::string> runNotes_;
    CohortSurvey slides_;
    LatestJob survey_;
    QPointer<Job> job_;
};

} // namespace stainscope
