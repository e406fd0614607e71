#pragma once

#include "ui/document/document.h"

#include <QObject>
#include <QPointer>

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <vector>

namespace stainscope {

/// Runs the document's chosen model in the background, and knows how each case is getting on.
class AnalysisRunner : public QObject {
    Q_OBJECT

public:
    enum class State { Idle, Waiting, Running, Failed };

    explicit AnalysisRunner(Document& document, QObject* parent = nullptr);

    /// If the case is already waiting among others, it goes next.
    void run(const std::string& caseId);
    /// As an optional job, whose failure is not recorded: the user has not asked yet.
    Job* runAhead(const std::string& caseId);
    /// Every case, the shown one first. One that fails does not stop the rest.
    void runAll();
    /// Only this case: the others of its job go on.
    void cancel(const std::string& caseId);

    [[nodiscard]] State state(const std::string& caseId) const;
    /// Why the case has State::Failed.
    [[nodiscard]] QString failure(const std::string& caseId) const;

    using NodeSets = std::vector<std::vector<std::size_t>>;
    using Probabilities = std::vector<std::vector<float>>;
    /// The shown case's probabilities without each set of nodes. It never waits behind training.
    Job* whatIf(NodeSets leftOut, QObject* receiver, std::function<void(Probabilities)> onDone,
                JobQueue::OnFailure onFailure);

Q_SIGNALS:
    void statesChanged();

private:
    class SharedAnalyser;
    class CaseQueue;
    struct Entry {
        State state = State::Idle;
        QString failure;
        QPointer<Job> job;
        std::shared_ptr<CaseQueue> queue;
    };

    void reset();
    /// A case that has only a prediction already has its features, so its reasons are quick to get.
    void explainShownCase();
    void start(const std::vector<std::string>& caseIds, const QString& title);
    void record(const std::shared_ptr<CaseQueue>& queue, const std::string& caseId, State state,
                const QString& failure);

    Document& document_;
    std::string modelName_;
    std::shared_ptr<SharedAnalyser> analyser_;
    std::shared_ptr<SharedAnalyser> whatIfAnalyser_;
    std::map<std::string, Entry> entries_;
    /// Once a visit, and not after a change that has made the prediction stale.
    bool mayExplainShownCase_ = false;
    LatestJob explaining_;
};

} // namespace stainscope
