#pragma once

#include "core/cohort/project.h"
#include "core/cohort/reading/reading.h"

#include <functional>
#include <set>
#include <string>
#include <vector>

// A project's readings: a file for each case and reader. Every change is made under a lock to the
// file as it is on disk, so programs and readers that share a project lose nothing of each other's.
namespace stainscope {

struct ReaderRecords {
    /// In the order of the project's cases, then by reader.
    std::vector<ReaderRecord> records;
    /// A sentence for each file that could not be read.
    std::vector<std::string> problems;
};

ReaderRecords loadReaderRecords(const Project& project);

/// What all readers have committed on a case: reader by reader, each original before its
/// amendments. Throws an Error for a damaged file. In the window, ask ReadingDesk instead.
std::vector<Reading> loadReadings(const Project& project, const std::string& caseId);

/// Adds those that the case does not have yet, so importing twice does no harm.
void importReadings(const Project& project, const std::string& caseId,
                    const std::vector<Reading>& readings);

ReaderRecord changeDraft(const Project& project, const std::string& caseId,
                         const std::string& reader, const std::function<void(Assessment&)>& change);

/// The cases for which a reader has been shown a model's answer, and the label.
struct Exposure {
    std::set<std::string> model;
    std::set<std::string> label;

    /// Whether anything was new.
    bool add(const Exposure& more);
};

Exposure loadExposure(const Project& project, const std::string& reader);
void addExposure(const Project& project, const std::string& reader, const Exposure& more);

/// Commits `assessment` as of now, and ends the draft. It is blind unless the reader's stored
/// exposure or `shown` has the case. Throws an Error if it has no diagnosis.
ReaderRecord commitReading(const Project& project, const std::string& caseId,
                           const std::string& reader, const Assessment& assessment,
                           const Exposure& shown = {});

} // namespace stainscope
