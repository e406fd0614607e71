#include "ui/document/document.h"

#include "ui/document/reading_desk.h"

#include <algorithm>
#include <ranges>
#include <set>
#include <utility>

namespace stainscope {

/// Undoing goes back to the case, so that nothing changes out of sight.
class Document::SlideEdit : public QUndoCommand {
public:
    SlideEdit(Document& document, const CaseSlide& slide, SlideEdits after, const QString& text)
        : QUndoCommand(text), document_(document), caseId_(document.caseId()),
          fingerprint_(slide.fingerprint), before_(slide.edits), after_(std::move(after)) {}

    void undo() override { document_.saveEdits(caseId_, fingerprint_, before_); }
    void redo() override { document_.saveEdits(caseId_, fingerprint_, after_); }

private:
    Document& document_;
    std::string caseId_;
    std::string fingerprint_;
    SlideEdits before_;
    SlideEdits after_;
};

Document::Document(JobQueue& jobs, QObject* parent)
    : QObject(parent), jobs_(jobs), desk_(new ReadingDesk(jobs, this)) {
    connect(desk_, &ReadingDesk::sightChanged, this, &Document::followDesk);
}

void Document::setRuntime(Runtime runtime) {
    runtime_ = std::move(runtime);
    Q_EMIT runtimeChanged();
}

void Document::open(Project project, const std::string& caseId, const std::string& modelName) {
    jobs_.cancelAll();
    undoStack_.clear();
    setExportNaming(Naming::Pseudonyms);
    showCase({});
    modelNames_.clear();
    chooseModel({});
    whole_.project = std::make_shared<Project>(std::move(project));
    desk_->open(whole_.project);
    screenProject();
    Q_EMIT projectOpened();
    Q_EMIT projectChanged();
    if (project_->cases.empty())
        return;
    refreshModels(modelName);
    showCase(caseId.empty() ? project_->cases.front().id : caseId);
}

void Document::changeProject(std::function<void(Project&)> change, QObject* receiver,
                             const std::function<void()>& onSaved,
                             const JobQueue::OnFailure& onFailure) {
    const QPointer alive(receiver);
    jobs_.start(
        Lane::Write, {}, this,
        [folder = project_->folder, change = std::move(change)](const Progress&) {
            return updateProject(folder, change);
        },
        [this, alive, onSaved](Project changed) {
            if (changed.folder != project_->folder)
                return;
            setProject(std::move(changed));
            if (alive && onSaved)
                onSaved();
        },
        [this, alive, onFailure](const QString& message) {
            if (alive && onFailure)
                onFailure(message);
            else
                Q_EMIT jobs_.failed({}, message);
        });
}

void Document::setProject(Project project) {
    analysisJob_.cancel();
    setAnalysis(nullptr);
    const auto ids = project.cases | std::views::transform(&Case::id) | std::ranges::to<std::set>();
    // Undoing goes back to the edit's case.
    if (!std::ranges::all_of(project_->cases,
                             [&](const Case& old) { return ids.contains(old.id); }))
        undoStack_.clear();
    // The shown case may have other slides now, or be gone.
    const bool keepsCase = ids.contains(caseId_);
    if (!keepsCase)
        showCase({});
    whole_.project = std::make_shared<Project>(std::move(project));
    desk_->open(whole_.project);
    screenProject();
    screenModelCard();
    Q_EMIT projectChanged();
    refreshVerdicts();
    if (keepsCase)
        loadCase();
    else if (!project_->cases.empty())
        showCase(project_->cases.front().id);
}

void Document::setExportNaming(Naming naming) {
    if (std::exchange(exportNaming_, naming) != naming)
        Q_EMIT exportNamingChanged();
}

void Document::showCase(const std::string& id) {
    if (id == caseId_)
        return;
    const bool wasHidden = isHidden(std::exchange(caseId_, id));
    analysisJob_.cancel();
    setAnalysis(nullptr);
    slides_ = {};
    loadCase();
    Q_EMIT caseChanged();
    Q_EMIT slidesChanged();
    if (wasHidden != isHidden(caseId_))
        Q_EMIT modelChanged();
}

void Document::editSlide(std::size_t slide, SlideEdits edits, const QString& undoText) {
    const CaseSlide& edited = slides_.slides.at(slide);
    if (edits != edited.edits)
        undoStack_.push(new SlideEdit(*this, edited, std::move(edits), undoText));
}

void Document::saveEdits(const std::string& caseId, const std::string& fingerprint,
                         const SlideEdits& edits) {
    ++unsavedEdits_;
    const Job* saving = jobs_.start(
        Lane::Write, {}, this,
        [project = project_, fingerprint, edits](const Progress&) {
            saveSlideEdits(*project, fingerprint, edits);
        },
        [] {});
    // Also after a failure, so that the window never shows an edit that is not on disk.
    connect(saving, &Job::ended, this, [this] {
        --unsavedEdits_;
        loadCase();
        refreshVerdicts();
    });

    showCase(caseId);
    caseJob_.cancel();
    analysisJob_.cancel();
    setAnalysis(nullptr);
    for (CaseSlide& slide : slides_.slides) {
        if (slide.fingerprint == fingerprint)
            slide.edits = edits;
    }
    Q_EMIT slideEdited();
    Q_EMIT slidesChanged();
}

bool Document::isLookingUp() const {
    return slides_.slides.empty() || analysisJob_.isActive();
}

void Document::loadCase() {
    caseJob_.cancel();
    if (caseId_.empty() || unsavedEdits_ > 0)
        return;
    caseJob_ = jobs_.start(
        Lane::Read, {}, this,
        [project = project_, id = caseId_](const Progress&) { return openCase(*project, id); },
        [this](CaseSlides opened) {
            if (!opened.isPrepared()) {
                caseJob_ = jobs_.start(
                    Lane::Quick, tr("Aligning %1").arg(QString::fromStdString(caseId_)), this,
                    [project = project_, opened](const Progress& progress) {
                        return prepareCase(*project, opened, progress);
                    },
                    [this](CaseSlides prepared) { setSlides(std::move(prepared)); });
            }
            setSlides(std::move(opened));
        });
}

void Document::setSlides(CaseSlides slides) {
    slides_ = std::move(slides);
    refreshAnalysis();
    Q_EMIT slidesChanged();
}

void Document::refreshModels(const std::string& preferred) {
    modelListJob_ = jobs_.start(
        Lane::Read, {}, this,
        [project = project_](const Progress&) { return stainscope::modelNames(*project); },
        [this, preferred](std::vector<std::string> names) {
            modelNames_ = std::move(names);
            if (std::ranges::contains(modelNames_, preferred))
                chooseModel(preferred);
            else if (std::ranges::contains(modelNames_, modelName_))
                Q_EMIT modelChanged();
            else
                chooseModel(modelNames_.empty() ? std::string() : modelNames_.front());
        });
}

void Document::chooseModel(const std::string& name) {
    modelName_ = name;
    whole_.modelCard = modelCard_ = nullptr;
    modelCardJob_.cancel();
    whole_.verdicts.clear();
    verdicts_.clear();
    setAnalysis(nullptr);
    if (!name.empty()) {
        modelCardJob_ = jobs_.start(
            Lane::Read, {}, this,
            [project = project_, name](const Progress&) { return loadModelCard(*project, name); },
            [this](ModelCard card) {
                whole_.modelCard = std::make_shared<ModelCard>(std::move(card));
                screenModelCard();
                Q_EMIT modelChanged();
            });
    }
    refreshVerdicts();
    refreshAnalysis();
    Q_EMIT modelChanged();
    Q_EMIT verdictsChanged();
}

void Document::refreshVerdicts() {
    verdictsJob_.cancel();
    if (modelName_.empty())
        return;
    verdictsJob_ = jobs_.start(
        Lane::Read, {}, this,
        [project = project_, model = modelName_](const Progress&) {
            return cachedVerdicts(*project, model);
        },
        [this](std::map<std::string, Verdict> verdicts) {
            whole_.verdicts = std::move(verdicts);
            screenVerdicts();
            Q_EMIT verdictsChanged();
        });
}

void Document::refreshAnalysis() {
    analysisJob_.cancel();
    if (caseModelName().empty() || slides_.slides.empty() || unsavedEdits_ > 0)
        return;
    analysisJob_ = jobs_.start(
        Lane::Read, {}, this,
        [project = project_, slides = slides_, model = modelName_](const Progress&) {
            return cachedAnalysis(*project, slides, model);
        },
        [this](std::optional<Analysis> stored) {
            setAnalysis(stored ? std::make_shared<Analysis>(std::move(*stored)) : nullptr);
        });
    connect(analysisJob_.get(), &QObject::destroyed, this, &Document::lookupEnded);
}

void Document::setAnalysis(std::shared_ptr<const Analysis> analysis) {
    if (analysis == analysis_)
        return;
    selectNode(std::nullopt);
    highlightStains(std::nullopt);
    analysis_ = std::move(analysis);
    if (analysis_)
        noteModelShown({caseId_});
    if (analysis_ && fold_ >= std::ssize(analysis_->explanation.folds))
        fold_ = 0;
    if (analysis_ && layer_ >= std::ssize(analysis_->explanation.layers))
        layer_ = 0;
    Q_EMIT analysisChanged();
}

void Document::selectNode(std::optional<std::size_t> node) {
    if (node && (!analysis_ || *node >= analysis_->patches.nodeCount()))
        node.reset();
    if (std::exchange(selectedNode_, node) != node)
        Q_EMIT selectedNodeChanged();
}

void Document::revealNode(std::size_t node) {
    selectNode(node);
    if (selectedNode_)
        Q_EMIT nodeRevealed(node);
}

void Document::setFold(int fold) {
    if (analysis_ && fold >= 0 && fold < std::ssize(analysis_->explanation.folds) &&
        std::exchange(fold_, fold) != fold)
        Q_EMIT foldChanged();
}

void Document::setLayer(int layer) {
    if (analysis_ && layer >= 0 && layer < std::ssize(analysis_->explanation.layers) &&
        std::exchange(layer_, layer) != layer)
        Q_EMIT layerChanged();
}

void Document::highlightStains(std::optional<StainPair> stains) {
    if (std::exchange(highlightedStains_, stains) != stains)
        Q_EMIT highlightedStainsChanged();
}

} // namespace stainscope
