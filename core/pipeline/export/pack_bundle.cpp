#include "core/base/error.h"
#include "core/cohort/annotations/interchange.h"
#include "core/cohort/format_version.h"
#include "core/cohort/zip_archive.h"
#include "core/pipeline/explanation_tables.h"
#include "core/pipeline/export/bundle_contents.h"
#include "core/pipeline/export/case_bundle.h"

#include <ranges>

namespace stainscope {

std::string packCaseBundle(const CaseReport& report, std::string reportPdf,
                           std::vector<std::pair<std::string, std::string>> figures) {
    std::vector<std::pair<std::string, std::string>> files;
    files.emplace_back(bundle::reportName, std::move(reportPdf));
    for (auto& [name, png] : figures)
        files.emplace_back(std::format("figures/{}.png", name), std::move(png));

    ExplanationTables tables = findingsTables(report.findings, report.slides);
    if (report.analysis)
        tables.merge(caseTables(*report.analysis, report.slides, report.label));
    for (const auto& [name, table] : tables)
        files.emplace_back(std::format("tables/{}.csv", name), toCsv(table));
    files.emplace_back(bundle::readingsName, readingsToJson(report.findings.readings).dump(1));

    auto slides = nlohmann::json::array();
    for (const CaseSlide& slide : report.slides.slides) {
        if (slide.fingerprint.empty())
            continue;
        const auto own = report.findings.annotations |
                         std::views::filter([&](const Annotation& annotation) {
                             return annotation.slide == slide.fingerprint;
                         }) |
                         std::ranges::to<std::vector>();
        if (slide.slide && !own.empty())
            files.emplace_back(bundle::annotationsName(slides.size()),
                               toGeoJson(own, slide.slide->info().bounds));
        slides.push_back({{"stain", slide.entry.stain}, {"fingerprint", slide.fingerprint}});
    }
    if (slides.empty())
        throw Error("None of the case's slides opens, so a colleague could not match a bundle.");
    files.emplace_back(bundle::manifestName, nlohmann::json{{"format_version", formatVersion},
                                                            {"case", report.slides.id},
                                                            {"synthetic", report.synthetic()},
                                                            {"slides", slides}}
                                                 .dump(1));

    std::size_t bytes = 0;
    for (const std::string& content : files | std::views::values)
        bytes += content.size();
    if (bytes > maxBundleBytes || files.size() > maxBundleEntries)
        throw Error("The bundle would hold {} MB in {} files, and the limits are {} MB and {}.",
                    bytes / 1'000'000, files.size(), maxBundleBytes / 1'000'000, maxBundleEntries);
    return zipped({files.begin(), files.end()}, Packing::Compressed);
}

} // namespace stainscope
