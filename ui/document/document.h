#pragma once

#include "core/cohort/model_store.h"
#include "core/cohort/naming.h"
#include "core/pipeline/analysis.h"
#include "ui/jobs/job_queue.h"

#include <QObject>
#include <QUndoStack>

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace stainscope {

class ReadingDesk;

/// Two indices into Explanation::stains.
struct StainPair {
    int first = 0;
    int second = 0;

    friend bool operator==(StainPair, StainPair) = default;
};

/// The open project, and what the user is looking at. It lives as long as the window. Views read
/// it, change it and follow its signals, and never talk to each other. No member waits for a file.
///
/// Blind reading is enforced here: a hidden case has no label, verdict or analysis, and no model is
/// named for work that would show them.
class Document : public QObject {
    Q_OBJECT

public:
    explicit Document(JobQueue& jobs, QObject* parent = nullptr);

    [[nodiscard]] JobQueue& jobs() const { return jobs_; }
    [[nodiscard]] QUndoStack& undoStack() { return undoStack_; }

    [[nodiscard]] const Runtime& runtime() const { return runtime_; }
    void setRuntime(Runtime runtime);

    [[nodiscard]] bool hasProject() const { return !project_->folder.empty(); }
    /// A hidden case lacks its label and columns here, so never save this in place of the project.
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

    /// How exports name cases. Every project starts with pseudonyms.
    [[nodiscard]] Naming exportNaming() const { return exportNaming_; }
    void setExportNaming(Naming naming);

    /// Empty if none is shown.
    [[nodiscard]] const std::string& caseId() const { return caseId_; }
    /// Empty until the case has opened.
    [[nodiscard]] const CaseSlides& slides() const { return slides_; }
    void showCase(const std::string& id);
    /// Undoable, and saved at once. The case is prepared again and its analysis is dropped.
    void editSlide(std::size_t slide, SlideEdits edits, const QString& undoText);

    [[nodiscard]] const std::vector<std::string>& modelNames() const { return modelNames_; }
    /// For work on the cohort. Empty if the project has no model, or while any case is hidden.
    [[nodiscard]] const std::string& modelName() const;
    /// For work on the shown case alone. Empty likewise, but only while that case is hidden.
    [[nodiscard]] const std::string& caseModelName() const;
    /// Even while hidden: only for work whose results are shown through verdicts() and analysis().
    [[nodiscard]] const std::string& chosenModelName() const { return modelName_; }
    /// Null until it has been read. While any case is hidden, it lacks its cohort and evaluation.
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

    [[nodiscard]] ReadingDesk& desk() const { return *desk_; }
    /// The cases that the reader, reading blind, has not committed on.
    [[nodiscard]] bool isHidden(const std::string& caseId) const;
    [[nodiscard]] bool hidesAnyCase() const { return !hiddenCases_.empty(); }
    /// Call it on showing or exporting a model's answers that came by another way than verdicts()
    /// and analysis(), so that later readings of those cases do not count as blind.
    void noteModelShown(const std::vector<std::string>& caseIds);
    /// The model's classes and the project's labels, each once, even those of hidden cases.
    [[nodiscard]] std::vector<std::string> classNames() const;

Q_SIGNALS:
    void runtimeChanged();
    /// Another project, or none. projectChanged() follows.
    void projectOpened();
    void projectChanged();
    void exportNamingChanged();
    void caseChanged();
    /// Cleared, opened, edited or prepared.
    void slidesChanged();
    /// A slide's scale, tissue or landmarks, also by undo. The undo stack holds other steps too.
    void slideEdited();
    /// Cases were hidden or revealed, which changes their labels in project().
    void hiddenCasesChanged();
    /// The list, the choice, its card, or whether it is hidden.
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

    // In document_blinding.cpp.
    void followDesk();
    /// Each sets what views see from the member of `whole_` that it is named after.
    void screenProject();
    void screenModelCard();
    void screenVerdicts();

    /// With nothing hidden.
    struct Whole {
        std::shared_ptr<const Project> project = std::make_shared<Project>();
        std::shared_ptr<const ModelCard> modelCard;
        std::map<std::string, Verdict> verdicts;
    };

    JobQueue& jobs_;
    QUndoStack undoStack_;
    Runtime runtime_;
    ReadingDesk* desk_;
    Whole whole_;
    std::set<std::string> hiddenCases_;
    std::shared_ptr<const Project> project_ = whole_.project;
    Naming exportNaming_ = Naming::Pseudonyms;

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
