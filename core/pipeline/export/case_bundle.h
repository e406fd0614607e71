#pragma once

#include "core/pipeline/export/case_report.h"

#include <cstddef>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

// One zip that takes a case's report, figures, tables, annotations and readings to a colleague who
// has the same slides. It holds no slide, and knows them by their fingerprints alone.
namespace stainscope {

constexpr std::size_t maxBundleEntries = 500;
constexpr std::size_t maxBundleBytes = 500'000'000;

/// `figures` are PNG files, by names of letters, digits and hyphens.
std::string packCaseBundle(const CaseReport& report, std::string reportPdf,
                           std::vector<std::pair<std::string, std::string>> figures);

struct BundleImport {
    std::string caseId;
    /// Within the project: the sender's report, figures and tables.
    std::filesystem::path folder;
    std::size_t newAnnotations = 0;
    std::size_t knownAnnotations = 0;
    std::size_t newReadings = 0;
    /// What the user should know.
    std::vector<std::string> notes;
};

/// Adds what the case lacks, and changes nothing that it has, so importing twice does no harm.
/// Throws an Error, before it writes any of it, if the bundle is damaged or past a limit, or if the
/// project has none of its slides.
BundleImport importCaseBundle(const Project& project, const std::filesystem::path& path,
                              const Progress& progress = {});

} // namespace stainscope
