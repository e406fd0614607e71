#include "ui/document/reading_desk.h"

#include "core/base/error.h"

#include <QDir>

#include <algorithm>
#include <utility>

namespace stainscope {

namespace {

Exposure exposureOf(const Project& project, const std::string& name, const std::string& former) {
    Exposure exposure = loadExposure(project, name);
    if (!former.empty())
        exposure.add(loadExposure(project, former));
    return exposure;
}

/// Until a reader gives a name.
std::string accountName() {
    const QString name = qEnvironmentVariable("USER", qEnvironmentVariable("USERNAME")).trimmed();
    const QString known = name.isEmpty() ? QDir::home().dirName() : name;
    return known.isEmpty() ? "reader" : known.toStdString();
}

} // namespace

struct ReadingDesk::Loaded {
    ReaderRecords records;
    ScoreSheets sheets;
    Exposure exposure;
};

ReadingDesk::ReadingDesk(JobQueue& jobs, QObject* parent)
    : QObject(parent), jobs_(jobs), reader_(accountName()) {}

void ReadingDesk::open(std::shared_ptr<const Project> project) {
    if (project->folder != project_->folder) {
        records_.clear();
        sheets_.clear();
        exposure_ = {};
        toldProblems_.clear();
    }
    project_ = std::move(project);
    refresh();
}

void ReadingDesk::refresh() {
    loading_.cancel();
    isStale_ = pendingWrites_ > 0;
    if (isStale_ || project_->folder.empty())
        return;
    loading_ = jobs_.start(
        Lane::Read, {}, this,
        [project = project_, reader = reader_, former = formerName_](const Progress&) {
            Loaded loaded{.records = loadReaderRecords(*project),
                          .sheets = loadScoreSheets(*project)};
            try {
                loaded.exposure = exposureOf(*project, reader, former);
            } catch (const Error& error) {
                loaded.records.problems.emplace_back(error.what());
            }
            return loaded;
        },
        [this](Loaded loaded) { adopt(std::move(loaded)); });
}

void ReadingDesk::adopt(Loaded loaded) {
    records_.clear();
    for (ReaderRecord& record : loaded.records.records)
        records_[record.caseId].push_back(std::move(record));
    sheets_ = std::move(loaded.sheets.sheets);
    exposure_.add(loaded.exposure);
    Q_EMIT sightChanged();
    Q_EMIT changed();

    std::vector<std::string> problems = std::move(loaded.records.problems);
    problems.append_range(loaded.sheets.problems);
    for (const std::string& problem : problems) {
        if (!std::ranges::contains(toldProblems_, problem))
            Q_EMIT jobs_.failed({}, QString::fromStdString(problem));
    }
    toldProblems_ = std::move(problems);
}

void ReadingDesk::setReader(const std::string& name, const std::string& formerName) {
    if (!isSameReader(name, reader_) && !isSameReader(formerName, reader_))
        exposure_ = {};
    reader_ = name;
    formerName_ = formerName;
    refresh();
    Q_EMIT sightChanged();
    Q_EMIT changed();
}

void ReadingDesk::setBlind(bool isBlind) {
    if (std::exchange(isBlind_, isBlind) == isBlind)
        return;
    Q_EMIT sightChanged();
    Q_EMIT changed();
}

bool ReadingDesk::hides(const std::string& caseId) const {
    if (!isBlind_)
        return false;
    const ReaderRecord* own = ownRecord(caseId);
    return !own || own->readings.empty();
}

const ReaderRecord* ReadingDesk::ownRecord(const std::string& caseId) const {
    const auto ofCase = records_.find(caseId);
    if (ofCase == records_.end())
        return nullptr;
    const auto own = std::ranges::find_if(ofCase->second, [this](const ReaderRecord& record) {
        return isSameReader(record.reader, reader_);
    });
    return own == ofCase->second.end() ? nullptr : &*own;
}

std::vector<Reading> ReadingDesk::readings(const std::string& caseId) const {
    std::vector<Reading> all;
    if (records_.contains(caseId) && !hides(caseId)) {
        for (const ReaderRecord& record : records_.at(caseId))
            all.append_range(record.readings);
    }
    return all;
}

std::vector<ReaderRecord> ReadingDesk::records() const {
    std::vector<ReaderRecord> all;
    for (const Case& each : project_->cases) {
        if (records_.contains(each.id) && !hides(each.id))
            all.append_range(records_.at(each.id));
    }
    return all;
}

void ReadingDesk::store(ReaderRecord record) {
    std::vector<ReaderRecord>& ofCase = records_[record.caseId];
    const auto same = std::ranges::find_if(
        ofCase, [&](const ReaderRecord& each) { return isSameReader(each.reader, record.reader); });
    (same == ofCase.end() ? ofCase.emplace_back() : *same) = std::move(record);
}

void ReadingDesk::changeDraft(const std::string& caseId, std::function<void(Assessment&)> change) {
    const ReaderRecord* own = ownRecord(caseId);
    ReaderRecord record = own ? *own : ReaderRecord{.caseId = caseId, .reader = reader_};
    record.changeDraft(change);
    store(std::move(record));
    write(
        [caseId, reader = reader_, change = std::move(change)](const Project& project) {
            return stainscope::changeDraft(project, caseId, reader, change);
        },
        tr("Your last entry for %1 was not saved.").arg(QString::fromStdString(caseId)));
    Q_EMIT changed();
}

void ReadingDesk::commit(const std::string& caseId) {
    const ReaderRecord* own = ownRecord(caseId);
    ++pendingCommits_;
    const Job* job = write(
        [caseId, reader = reader_, former = formerName_, shown = exposure_,
         assessment = own ? own->current() : Assessment()](const Project& project) mutable {
            shown.add(exposureOf(project, reader, former));
            return commitReading(project, caseId, reader, assessment, shown);
        },
        tr("Your reading of %1 was not committed.").arg(QString::fromStdString(caseId)),
        [this, caseId] { Q_EMIT committed(caseId); });
    connect(job, &Job::ended, this, [this] {
        --pendingCommits_;
        Q_EMIT changed();
    });
    Q_EMIT changed();
}

Job* ReadingDesk::write(std::function<ReaderRecord(const Project&)> work,
                        const QString& failureText, const std::function<void()>& onSaved) {
    // What is being read now may lack this change.
    isStale_ = isStale_ || loading_.isActive();
    loading_.cancel();
    ++pendingWrites_;
    Job* job = jobs_.start(
        Lane::Write, {}, this,
        [project = project_, work = std::move(work)](const Progress&) { return work(*project); },
        [this, folder = project_->folder, onSaved](ReaderRecord saved) {
            if (folder != project_->folder)
                return;
            // Later changes show already, and this result does not have them.
            if (pendingWrites_ > 1) {
                isStale_ = true;
            } else {
                const bool wasHidden = hides(saved.caseId);
                const std::string caseId = saved.caseId;
                store(std::move(saved));
                if (wasHidden != hides(caseId))
                    Q_EMIT sightChanged();
                Q_EMIT changed();
            }
            if (onSaved)
                onSaved();
        },
        [this, failureText](const QString& cause) {
            isStale_ = true;
            Q_EMIT jobs_.failed({}, failureText + ' ' + cause);
        });
    connect(job, &Job::ended, this, [this] {
        if (--pendingWrites_ == 0 && isStale_)
            refresh();
    });
    return job;
}

void ReadingDesk::noteShown(const Exposure& shown) {
    if (project_->folder.empty() || !exposure_.add(shown))
        return;
    jobs_.start(
        Lane::Write, {}, this,
        [project = project_, reader = reader_, all = exposure_](const Progress&) {
            // A project that is read-only may be viewed all the same, and takes no readings.
            if (QFileInfo(project->folder).isWritable())
                addExposure(*project, reader, all);
        },
        [] {},
        [this](const QString& cause) {
            Q_EMIT jobs_.failed({}, tr("The record of what you have been shown was not saved, so "
                                       "a later reading may pass for blind. %1")
                                        .arg(cause));
        });
}

} // namespace stainscope
