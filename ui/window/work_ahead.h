#pragma once

#include "ui/jobs/job.h"

#include <QObject>
#include <QTimer>

#include <set>
#include <string>

class QAction;

namespace stainscope {

class Workbench;

/// While nothing else runs, prepares the cases that come next in the worklist: their tissue and
/// alignment, and the chosen model's answer if that needs no question asked.
class WorkAhead : public QObject {
    Q_OBJECT

public:
    static constexpr int casesAhead = 2;

    /// It begins once the user has stayed with a case for `delay`.
    explicit WorkAhead(Workbench& workbench,
                       std::chrono::milliseconds delay = std::chrono::milliseconds(1500));

private:
    void follow(Job* job);
    void takeNextCase();

    Workbench& workbench_;
    QAction* switch_;
    QTimer quiet_;
    /// Since the shown case or the model changed. A case that fails is not tried over and over.
    std::set<std::string> tried_;
    QPointer<Job> job_;
};

} // namespace stainscope
