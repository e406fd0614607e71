#include "ui/annotations/annotation_set.h"

#include "core/cohort/annotations/annotation_store.h"
#include "core/pipeline/case_annotations.h"
#include "ui/annotations/outbox.h"
#include "ui/document/document.h"

#include <QTimer>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>
#include <utility>

namespace stainscope {

struct AnnotationSet::State {
    explicit State(Document& shown) : document(shown) {}

    Document& document;
    /// Of the annotations that are held. For a moment the document may be ahead.
    std::shared_ptr<const Project> project = document.sharedProject();
    std::string caseId;
    std::set<std::string> fingerprints;
    bool isReady = false;
    bool isLeaving = false;

    std::shared_ptr<const std::vector<Annotation>> annotations =
        std::make_shared<std::vector<Annotation>>();
    std::unordered_map<std::string_view, const Annotation*> byId;
    std::vector<std::string> selection;
    std::vector<AnnotationClass> projectClasses = standardClasses();

    std::shared_ptr<Outbox> outbox = std::make_shared<Outbox>();
    QString saveProblem;
    QTimer retry;
    LatestJob loading;
    /// What the running load may not find on disk.
    SlideChanges aheadOfLoad;
};

/// Undoing goes back to the case, so that nothing changes out of sight.
class AnnotationSet::Step : public QUndoCommand {
public:
    Step(AnnotationSet& set, SlideChanges forth, SlideChanges back, const QString& text)
        : QUndoCommand(text), set_(set), caseId_(set.state_->caseId), forth_(std::move(forth)),
          back_(std::move(back)) {}

    void undo() override { go(back_); }
    void redo() override { go(forth_); }

private:
    void go(const SlideChanges& changes) {
        set_.document().showCase(caseId_);
        set_.commit(changes);
    }

    AnnotationSet& set_;
    std::string caseId_;
    SlideChanges forth_;
    SlideChanges back_;
};

AnnotationSet::AnnotationSet(Document& document, QObject* parent)
    : QObject(parent), state_(std::make_unique<State>(document)) {
    connect(&document, &Document::caseChanged, this, &AnnotationSet::followDocument);
    connect(&document, &Document::slidesChanged, this, &AnnotationSet::followDocument);
    state_->retry.setSingleShot(true);
    state_->retry.setInterval(std::chrono::seconds(5));
    state_->retry.callOnTimeout(this, &AnnotationSet::saveAgain);
    followDocument();
}

AnnotationSet::~AnnotationSet() = default;

Document& AnnotationSet::document() const {
    return state_->document;
}

bool AnnotationSet::isReady() const {
    return state_->isReady;
}

const std::vector<Annotation>& AnnotationSet::all() const {
    return *state_->annotations;
}

std::shared_ptr<const std::vector<Annotation>> AnnotationSet::shared() const {
    return state_->annotations;
}

const Annotation* AnnotationSet::find(const std::string& id) const {
    const auto found = state_->byId.find(id);
    return found == state_->byId.end() ? nullptr : found->second;
}

void AnnotationSet::followDocument() {
    State& state = *state_;
    std::set<std::string> fingerprints;
    for (const CaseSlide& slide : document().slides().slides)
        if (slide.slide)
            fingerprints.insert(slide.fingerprint);
    const bool isSame = state.project->folder == document().project().folder &&
                        state.caseId == document().caseId() && state.fingerprints == fingerprints;
    if (!isSame) {
        state.isLeaving = true;
        Q_EMIT aboutToLeave();
        state.isLeaving = state.isReady = false;
        state.loading.cancel();
        state.project = document().sharedProject();
        state.caseId = document().caseId();
        state.fingerprints = std::move(fingerprints);
        show({}, {});
    }
    if (!state.isReady && !state.loading.isActive())
        reload();
}

void AnnotationSet::reload() {
    State& state = *state_;
    if (document().slides().slides.empty())
        return;
    state.aheadOfLoad = state.outbox->waiting();
    state.loading = document().jobs().start(
        Lane::Read, {}, this,
        [project = state.project, slides = document().slides()](const Progress&) {
            return std::pair(loadCaseAnnotations(*project, slides),
                             loadAnnotationClasses(*project));
        },
        [this](auto loaded) {
            state_->projectClasses = std::move(loaded.second);
            state_->isReady = true;
            show(std::move(loaded.first), std::exchange(state_->aheadOfLoad, {}));
        });
}

void AnnotationSet::show(std::vector<Annotation> annotations, const SlideChanges& changes) {
    State& state = *state_;
    for (const auto& one : changes)
        if (one->project->folder == state.project->folder &&
            state.fingerprints.contains(one->fingerprint))
            applyChange(annotations, one->change);
    const std::vector<AnnotationClass> standard = standardClasses();
    for (const AnnotationClass& own : state.projectClasses)
        if (!std::ranges::contains(standard, own))
            for (Annotation& annotation : annotations)
                if (annotation.classification.name == own.name)
                    annotation.classification = own;

    const auto before = std::exchange(
        state.annotations, std::make_shared<std::vector<Annotation>>(std::move(annotations)));
    const auto wereById = std::exchange(state.byId, {});
    state.byId.reserve(all().size());
    for (const Annotation& annotation : all())
        state.byId.emplace(annotation.id, &annotation);
    const bool isSelectionTouched =
        std::erase_if(state.selection, [this](const std::string& id) { return !find(id); }) > 0 ||
        std::ranges::any_of(state.selection,
                            [&](const std::string& id) { return *find(id) != *wereById.at(id); });
    Q_EMIT changed();
    if (isSelectionTouched)
        Q_EMIT selectionChanged();
}

void AnnotationSet::apply(AnnotationChange change, const QString& undoText) {
    std::map<std::string, AnnotationChange> forth;
    std::map<std::string, AnnotationChange> back;
    for (const std::string& id : change.removed) {
        if (const Annotation* old = find(id)) {
            forth[old->slide].removed.push_back(id);
            back[old->slide].put.push_back(*old);
        }
    }
    for (Annotation& annotation : change.put) {
        const Annotation* old = find(annotation.id);
        if (!state_->fingerprints.contains(annotation.slide) ||
            (old && *old == annotation && change.removed.empty()))
            continue;
        if (old)
            back[old->slide].put.push_back(*old);
        else
            back[annotation.slide].removed.push_back(annotation.id);
        forth[annotation.slide].put.push_back(std::move(annotation));
    }
    const auto addressed = [this](std::map<std::string, AnnotationChange>& bySlide) {
        SlideChanges changes;
        for (auto& [slide, own] : bySlide)
            changes.push_back(
                std::make_shared<SlideChange>(state_->project, slide, std::move(own)));
        return changes;
    };
    if (forth.empty())
        return;
    // The case may be being left by an undo, or for another project: no time to add a step.
    if (state_->isLeaving)
        commit(addressed(forth));
    else
        document().undoStack().push(new Step(*this, addressed(forth), addressed(back), undoText));
}

void AnnotationSet::commit(const SlideChanges& changes) {
    state_->outbox->add(changes);
    saveAgain();
    if (state_->loading.isActive())
        state_->aheadOfLoad.append_range(changes);
    if (!state_->isLeaving)
        show(all(), changes);
}

void AnnotationSet::saveAgain() {
    document().jobs().start(
        Lane::Write, {}, this,
        [outbox = state_->outbox](const Progress&) { return outbox->save(); },
        [this](const std::string& problem) { noteSaveProblem(problem); });
}

bool AnnotationSet::saveNow() {
    Q_EMIT aboutToLeave();
    noteSaveProblem(state_->outbox->save());
    return saveProblem().isEmpty();
}

void AnnotationSet::noteSaveProblem(const std::string& problem) {
    const QString text = QString::fromStdString(problem);
    if (!text.isEmpty())
        state_->retry.start();
    // Each try names another file, and is no news.
    if (std::exchange(state_->saveProblem, text).isEmpty() != text.isEmpty())
        Q_EMIT saveProblemChanged();
}

const QString& AnnotationSet::saveProblem() const {
    return state_->saveProblem;
}

const std::vector<std::string>& AnnotationSet::selection() const {
    return state_->selection;
}

void AnnotationSet::select(std::vector<std::string> ids) {
    std::erase_if(ids, [this](const std::string& id) { return !find(id); });
    if (ids == state_->selection)
        return;
    state_->selection = std::move(ids);
    Q_EMIT selectionChanged();
}

const Annotation* AnnotationSet::current() const {
    return selection().empty() ? nullptr : find(selection().back());
}

const Annotation* AnnotationSet::selectedRegion() const {
    const Annotation* selected = current();
    return selected && selected->roi.hasArea() ? selected : nullptr;
}

void AnnotationSet::reveal(const std::string& id) {
    // `id` may be part of an annotation that a listener replaces.
    const std::vector ids{id};
    select(ids);
    if (current())
        Q_EMIT revealed(ids.front());
}

void AnnotationSet::startDrawing(Roi::Kind kind, const std::string& className) {
    Q_EMIT drawingRequested(kind, className);
}

std::vector<AnnotationClass> AnnotationSet::classes() const {
    std::map<std::string_view, std::uint32_t> inUse;
    for (const Annotation& annotation : all())
        inUse.try_emplace(annotation.classification.name, annotation.classification.colour);
    inUse.erase("");
    std::vector<AnnotationClass> listed = state_->projectClasses;
    for (AnnotationClass& known : listed)
        if (const auto used = inUse.extract(known.name))
            known.colour = used.mapped();
    for (const auto& [name, colour] : inUse)
        listed.push_back({std::string(name), colour});
    return listed;
}

void AnnotationSet::defineClass(const AnnotationClass& defined) {
    document().jobs().start(
        Lane::Write, {}, this,
        [project = state_->project, defined](const Progress&) {
            saveAnnotationClass(*project, defined);
        },
        [] {});
    auto& known = state_->projectClasses;
    const auto old = std::ranges::find(known, defined.name, &AnnotationClass::name);
    (old == known.end() ? known.emplace_back() : *old) = defined;
    std::vector<Annotation> recoloured = all();
    for (Annotation& annotation : recoloured)
        if (annotation.classification.name == defined.name)
            annotation.classification = defined;
    show(std::move(recoloured), {});
}

} // namespace stainscope
