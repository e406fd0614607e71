#include "ui/document/analysis_runner.h"

#include "core/base/error.h"

#include <algorithm>
#include <deque>
#include <mutex>
#include <optional>
#include <utility>

namespace stainscope {

/// Loads the model once, on the first worker that needs it.
class AnalysisRunner::SharedAnalyser {
public:
    explicit SharedAnalyser(const Document& document)
        : project_(document.sharedProject()), model_(document.chosenModelName()),
          runtime_(document.runtime()) {}

    auto use(const auto& work) {
        const std::scoped_lock lock(mutex_);
        if (!analyser_)
            analyser_.emplace(*project_, model_, runtime_);
        return work(*analyser_);
    }

private:
    std::shared_ptr<const Project> project_;
    std::string model_;
    Runtime runtime_;
    std::mutex mutex_;
    std::optional<Analyser> analyser_;
};

/// The cases that a job has still to do.
class AnalysisRunner::CaseQueue {
public:
    explicit CaseQueue(const std::vector<std::string>& ids) : ids_(ids.begin(), ids.end()) {}

    std::optional<std::string> take() {
        const std::scoped_lock lock(mutex_);
        if (ids_.empty())
            return std::nullopt;
        std::string next = std::move(ids_.front());
        ids_.pop_front();
        return next;
    }

    /// False if it has been taken already.
    bool remove(const std::string& id) {
        const std::scoped_lock lock(mutex_);
        return std::erase(ids_, id) > 0;
    }

    void moveToFront(const std::string& id) {
        const std::scoped_lock lock(mutex_);
        if (std::erase(ids_, id) > 0)
            ids_.push_front(id);
    }

private:
    std::mutex mutex_;
    std::deque<std::string> ids_;
};

AnalysisRunner::AnalysisRunner(Document& document, QObject* parent)
    : QObject(parent), document_(document) {
    connect(&document, &Document::projectChanged, this, [this] {
        mayExplainShownCase_ = false;
        reset();
    });
    connect(&document, &Document::runtimeChanged, this, &AnalysisRunner::reset);
    connect(&document, &Document::modelChanged, this, [this] {
        if (modelName_ != document_.chosenModelName())
            reset();
    });
    // An edit may have mended what the case failed for.
    connect(&document, &Document::slideEdited, this, [this] {
        mayExplainShownCase_ = false;
        if (state(document_.caseId()) == State::Failed) {
            entries_.erase(document_.caseId());
            Q_EMIT statesChanged();
        }
    });
    connect(&document, &Document::caseChanged, this, [this] {
        explaining_.cancel();
        // What was being prepared ahead is now being waited for.
        if (const auto shown = entries_.find(document_.caseId());
            shown != entries_.end() && shown->second.job)
            shown->second.job->setOptional(false);
        mayExplainShownCase_ = true;
    });
    for (const auto signal : {&Document::lookupEnded, &Document::verdictsChanged})
        connect(&document, signal, this, &AnalysisRunner::explainShownCase);
    reset();
}

void AnalysisRunner::explainShownCase() {
    const std::string& id = document_.caseId();
    if (document_.isLookingUp() || !document_.verdicts().contains(id) ||
        !std::exchange(mayExplainShownCase_, false))
        return;
    if (!document_.analysis() && state(id) == State::Idle) {
        run(id);
        explaining_ = entries_.at(id).job;
    }
}

void AnalysisRunner::reset() {
    modelName_ = document_.chosenModelName();
    analyser_ = std::make_shared<SharedAnalyser>(document_);
    whatIfAnalyser_ = std::make_shared<SharedAnalyser>(document_);
    for (const auto& [id, entry] : entries_) {
        if (entry.job)
            entry.job->cancel();
    }
    entries_.clear();
    Q_EMIT statesChanged();
}

AnalysisRunner::State AnalysisRunner::state(const std::string& caseId) const {
    const auto found = entries_.find(caseId);
    if (found == entries_.end())
        return State::Idle;
    const Entry& entry = found->second;
    const bool goesOn = entry.job && !entry.job->isCancelled();
    return goesOn || entry.state == State::Failed ? entry.state : State::Idle;
}

QString AnalysisRunner::failure(const std::string& caseId) const {
    return state(caseId) == State::Failed ? entries_.at(caseId).failure : QString();
}

void AnalysisRunner::run(const std::string& caseId) {
    if (state(caseId) == State::Waiting || state(caseId) == State::Running)
        entries_.at(caseId).job->setOptional(false);
    if (state(caseId) == State::Waiting)
        entries_.at(caseId).queue->moveToFront(caseId);
    else if (state(caseId) != State::Running)
        start({caseId}, tr("Analysing %1").arg(QString::fromStdString(caseId)));
}

Job* AnalysisRunner::runAhead(const std::string& caseId) {
    start({caseId}, tr("Preparing %1").arg(QString::fromStdString(caseId)));
    Job* job = entries_.at(caseId).job;
    job->setOptional(true);
    return job;
}

void AnalysisRunner::runAll() {
    std::vector<std::string> ids;
    for (const Case& each : document_.project().cases) {
        const State now = state(each.id);
        if (now == State::Idle || now == State::Failed)
            ids.push_back(each.id);
        else
            entries_.at(each.id).job->setOptional(false);
    }
    if (ids.empty())
        return;
    // A case with a verdict may still lack its explanation, and if not, it takes no time.
    std::ranges::stable_sort(ids, {}, [this](const std::string& id) {
        return std::pair(id != document_.caseId(), document_.verdicts().contains(id));
    });
    start(ids, tr("Analysing the worklist"));
}

void AnalysisRunner::cancel(const std::string& caseId) {
    const auto isUnderWay = [this](const std::string& id) {
        return state(id) == State::Waiting || state(id) == State::Running;
    };
    if (!isUnderWay(caseId))
        return;
    const Entry cancelled = entries_.extract(caseId).mapped();
    std::vector<std::string> others;
    for (const auto& [id, entry] : entries_) {
        if (entry.queue == cancelled.queue && isUnderWay(id))
            others.push_back(id);
    }
    if (others.empty()) {
        cancelled.job->cancel();
    } else if (!cancelled.queue->remove(caseId)) {
        // A case that has begun stops only with its job.
        cancelled.job->cancel();
        start(others, cancelled.job->title());
    }
    Q_EMIT statesChanged();
}

void AnalysisRunner::start(const std::vector<std::string>& caseIds, const QString& title) {
    const auto queue = std::make_shared<CaseQueue>(caseIds);
    const auto tell = document_.jobs().relay(
        this, [this, queue](const std::string& id, State state, const QString& failure) {
            record(queue, id, state, failure);
        });
    const auto work = [analyser = analyser_, queue, count = caseIds.size(),
                       tell](const Progress& progress) {
        for (std::size_t done = 0; const auto id = queue->take(); ++done) {
            tell(*id, State::Running, QString());
            try {
                analyser->use([&](Analyser& loaded) {
                    return loaded.analyse(*id, progress.step(done, count));
                });
                tell(*id, State::Idle, QString());
            } catch (const Error& error) {
                tell(*id, State::Failed, QString::fromUtf8(error.what()));
            }
            progress.throwIfCancelled();
        }
    };
    Job* job = document_.jobs().start(Lane::Inference, title, this, work, [] {});
    connect(job, &QObject::destroyed, this, &AnalysisRunner::statesChanged);
    for (const std::string& id : caseIds)
        entries_[id] = {.state = State::Waiting, .job = job, .queue = queue};
    Q_EMIT statesChanged();
}

void AnalysisRunner::record(const std::shared_ptr<CaseQueue>& queue, const std::string& caseId,
                            State state, const QString& failure) {
    if (state == State::Idle) {
        document_.refreshVerdicts();
        if (caseId == document_.caseId() && !document_.analysis())
            document_.refreshAnalysis();
    }
    const auto found = entries_.find(caseId);
    if (found == entries_.end() || found->second.queue != queue)
        return;
    const Job* job = found->second.job;
    const bool isUnasked = state == State::Failed && job && job->isOptional();
    found->second.state = isUnasked ? State::Idle : state;
    found->second.failure = failure;
    Q_EMIT statesChanged();
}

Job* AnalysisRunner::whatIf(NodeSets leftOut, QObject* receiver,
                            std::function<void(Probabilities)> onDone,
                            JobQueue::OnFailure onFailure) {
    auto work = [analyser = whatIfAnalyser_, id = document_.caseId(),
                 sets = std::move(leftOut)](const Progress& progress) {
        return analyser->use([&](Analyser& loaded) {
            Probabilities results;
            for (std::size_t i = 0; i < sets.size(); ++i)
                results.push_back(loaded.whatIf(id, sets[i], progress.step(i, sets.size())));
            return results;
        });
    };
    return document_.jobs().start(Lane::Quick, tr("What if"), receiver, std::move(work),
                                  std::move(onDone), std::move(onFailure));
}

} // namespace stainscope
