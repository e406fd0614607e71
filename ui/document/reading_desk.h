#pragma once

#include "core/cohort/reading/reading_store.h"
#include "ui/jobs/job_queue.h"

#include <QObject>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// Who reads, whether blind, and the open project's readings. Every change is saved at once.
class ReadingDesk : public QObject {
    Q_OBJECT

public:
    ReadingDesk(JobQueue& jobs, QObject* parent);

    /// Also for the same project, changed. One with no folder closes it. Signals come later.
    void open(std::shared_ptr<const Project> project);
    /// Reads the files again: after an import, or for what other programs have written.
    void refresh();

    [[nodiscard]] const std::string& reader() const { return reader_; }
    /// What was shown under `formerName` counts as shown to this reader.
    void setReader(const std::string& name, const std::string& formerName = {});
    [[nodiscard]] bool isBlind() const { return isBlind_; }
    void setBlind(bool isBlind);
    /// While reading is blind, every case is hidden until the reader has committed on it.
    [[nodiscard]] bool hides(const std::string& caseId) const;

    /// The reader's own. Null if they have not begun the case.
    [[nodiscard]] const ReaderRecord* ownRecord(const std::string& caseId) const;
    /// What all readers have committed, as loadReadings() orders it. None of a hidden case.
    [[nodiscard]] std::vector<Reading> readings(const std::string& caseId) const;
    /// Of the cases that are not hidden.
    [[nodiscard]] std::vector<ReaderRecord> records() const;
    [[nodiscard]] const std::vector<ScoreSheet>& sheets() const { return sheets_; }

    /// Shows at once, and is taken back if it cannot be saved.
    void changeDraft(const std::string& caseId, std::function<void(Assessment&)> change);
    /// The case stays hidden until the reading is on disk.
    void commit(const std::string& caseId);
    /// Whether a commit is still being written.
    [[nodiscard]] bool isCommitting() const { return pendingCommits_ > 0; }

    [[nodiscard]] const Exposure& exposure() const { return exposure_; }
    void noteShown(const Exposure& shown);

Q_SIGNALS:
    /// The reader, or the cases that are hidden. changed() follows.
    void sightChanged();
    /// Anything but the exposure.
    void changed();
    void committed(const std::string& caseId);

private:
    struct Loaded;

    void adopt(Loaded loaded);
    void store(ReaderRecord record);
    Job* write(std::function<ReaderRecord(const Project&)> work, const QString& failureText,
               const std::function<void()>& onSaved = {});

    JobQueue& jobs_;
    std::shared_ptr<const Project> project_ = std::make_shared<Project>();
    std::string reader_;
    std::string formerName_;
    bool isBlind_ = false;

    /// By case.
    std::map<std::string, std::vector<ReaderRecord>> records_;
    std::vector<ScoreSheet> sheets_;
    Exposure exposure_;
    std::vector<std::string> toldProblems_;
    int pendingWrites_ = 0;
    int pendingCommits_ = 0;
    /// Whether the files must be read again once the pending writes have ended.
    bool isStale_ = false;
    LatestJob loading_;
};

} // namespace stainscope
