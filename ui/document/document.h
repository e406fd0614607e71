#pragma once

#include "core/cohort/model_store.h"
#include "core/pipeline/analysis.h"
#include "ui/jobs/job_queue.h"

#include <QObject>
#include <QUndoStack>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// Two indices into Explanation::stains.
struct StainPair {
    int first = 0;
    int second = 0;

    friend bool operator==(StainPair, StainPair) = default;
};

/// The open project, and what the user is looking at. It lives as long as the window. Views read
/// it, change it and follow its signals, and never talk to each other. No member waits for a file.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(JobQueue& jobs, QObject* parent = nullptr);

    [[nodiscard]] JobQueue& jobs() const { return jobs_; }
    [[nodiscard]] QUndoStack& undoStack() { return undoStack_; }

    [[nodiscard]] const Runtime& runtime() const { return runtime_; }
    void setRuntime(Runtime runtime);

    [[nodiscard]] bool hasProject() const { return !project_->folder.empty(); }
    [[nodiscard]] const Project& project() const { return *project_; }
    /// The same, for a job to capture without copying every case.
    [[nodiscard]] std::shared_ptr<const Project> sharedProject() const { return project_; }
    /// Cancels the last project's jobs. An empty Project closes it.
    void open(Project project, const std::string& caseId = {}, const std::string& modelName = {});
    /// `change` runs on a worker, on the project as it is on disk. The result is saved and shown.
    /// The callbacks follow, while `receiver` lives.
    void changeProject(std::function<void(Project&)> change, QObject* receiver = nullptr,
                       const std::function<void()>& onSaved = {},
                       const JobQueue::OnFailure& onFailure = {});

    /// Empty if none is shown.
    [[nodiscard]] const std::string& caseId() const { return caseId_; }
    /// Empty until the case has opened.
    [[nodiscard]] const CaseSlides& slides() const { return slides_; }
    void showCase(const std::string& id);
    /// Undoable, and saved at once. The case is prepared again and its analysis is dropped.
    void editSlide(std::size_t slide, SlideEdits edits, const QString& undoText);

    [[nodiscard]] const std::vector<std::string>& modelNames() const { return modelNames_; }
    /// Empty if the project has no model.
    [[nodiscard]] const std::string& modelName() const { return modelName_; }
    /// Null until it has been read.
    [[nodiscard]] std::shared_ptr<const ModelCard> modelCard() const { return modelCard_; }
    void chooseModel(const std::string& name);
    /// After a model was added: lists the models again, and chooses `preferred` if it is there.
    void refreshModels(const std::string& preferred = {});

    /// The chosen model's, by case.
    [[nodiscard]] const std::map<std::string, Verdict>& verdicts() const { return verdicts_; }
    /// After a job of another part has analysed cases.
    void refreshVerdicts();
    /// Of the shown case by the chosen model. Null if there is none.
    [[nodiscard]] std::shared_ptr<const Analysis> analysis() const { return analysis_; }
    /// Looks again for the shown case's stored analysis.
    void refreshAnalysis();
    /// Whether it is too early to say that the case has none.
    [[nodiscard]] bool isLookingUp() const;

    [[nodiscard]] std::optional<std::size_t> selectedNode() const { return selectedNode_; }
    void selectNode(std::optional<std::size_t> node);
    /// Selects it and takes the panes there.
    void revealNode(std::size_t node);

    /// Indices into Explanation::folds and ::layers, shared by the inspector, charts and graphs.
    [[nodiscard]] int fold() const { return fold_; }
    [[nodiscard]] int layer() const { return layer_; }
    void setFold(int fold);
    void setLayer(int layer);

    /// The stains whose edges the graph views pick out.
    [[nodiscard]] std::optional<StainPair> highlightedStains() const { return highlightedStains_; }
    void highlightStains(std::optional<StainPair> stains);

Q_SIGNALS:
    void runtimeChanged();
    /// Another project, or none. projectChanged() follows.
    void projectOpened();
    void projectChanged();
    void caseChanged();
    /// Cleared, opened, edited or prepared.
    void slidesChanged();
    /// The list, the choice or its card.
    void modelChanged();
    void verdictsChanged();
    /// The selected node, fold, layer and highlight already fit the new analysis.
    void analysisChanged();
    /// Whether or not it found an analysis.
    void lookupEnded();
    void selectedNodeChanged();
    void nodeRevealed(std::size_t node);
    void foldChanged();
    void layerChanged();
    void highlightedStainsChanged();

private:
    class SlideEdit;

    void saveEdits(const std::string& caseId, const std::string& fingerprint,
                   const SlideEdits& edits);
    void setProject(Project project);
    void loadCase();
    void setSlides(CaseSlides slides);
    void setAnalysis(std::shared_ptr<const Analysis> analysis);

    JobQueue& jobs_;
    QUndoStack undoStack_;
    Runtime runtime_;
    std::shared_ptr<const Project> project_ = std::make_shared<Project>();

    std::string caseId_;
    CaseSlides slides_;
    int unsavedEdits_ = 0;

    std::vector<std::string> modelNames_;
    std::string modelName_;
    std::shared_ptr<const ModelCard> modelCard_;
    std::map<std::string, Verdict> verdicts_;
    std::shared_ptr<const Analysis> analysis_;

    std::optional<std::size_t> selectedNode_;
    int fold_ = 0;
    int layer_ = 0;
    std::optional<StainPair> highlightedStains_;

    LatestJob caseJob_;
    LatestJob modelListJob_;
    LatestJob modelCardJob_;
    LatestJob verdictsJob_;
    LatestJob analysisJob_;
};

} // namespace stainscope
