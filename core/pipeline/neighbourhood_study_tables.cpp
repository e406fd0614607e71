#include "core/pipeline/neighbourhood_study.h"
#include "core/stats/summary.h"

#include <algorithm>
#include <array>
#include <format>

namespace stainscope {
namespace {

constexpr double missing = SampleSummary::unknown;
constexpr Estimate noEstimate{missing, missing, missing, missing};

const nn::Settings& settingsOf(const NeighbourhoodStudy::Row& row) {
    return row.run.contender.settings;
}

std::string symbolOf(const NeighbourhoodStudy& study) {
    return study.rows.empty() ? "Neighbours" : sizeSymbol(settingsOf(study.rows.front()));
}

} // namespace

Estimate errorOf(const Estimate& accuracy, double whole) {
    return {whole - accuracy.mean, accuracy.se, whole - accuracy.high, whole - accuracy.low};
}

ResultTable studySummary(const NeighbourhoodStudy& study) {
    ResultTable table{
        .header = {symbolOf(study), "Error", "95% interval", "Change (95% interval)", "AUC"}};
    if (study.hasNucleusRoc())
        table.header.append_range(std::array{"Nucleus AUC (95% interval)", "Within images"});
    for (const NeighbourhoodStudy::Row& row : study.rows) {
        auto& cells =
            table.rows.emplace_back(1, std::to_string(neighbourhoodSize(settingsOf(row))));
        if (const auto& evaluation = row.run.evaluation) {
            const Estimate error = errorOf(evaluation->test[Metric::Accuracy]);
            const auto change = row.run.difference.transform([](const auto& difference) {
                const Estimate more = errorOf(difference[Metric::Accuracy], 0);
                return std::format("{:+.3f} ({})", more.mean, formatInterval(more));
            });
            cells.append_range(std::array{formatMean(error), formatInterval(error),
                                          change.value_or("–"),
                                          formatMean(evaluation->test[Metric::Auc])});
        }
        if (const auto& nuclei = row.nuclei)
            cells.append_range(std::array{
                std::format("{:.3f} ({})", nuclei->auc.mean, formatInterval(nuclei->auc)),
                std::format("{:.3f}", nuclei->aucWithinImages)});
        cells.resize(table.header.size(), "–");
    }
    return table;
}

ResultTable studyDetails(const NeighbourhoodStudy& study) {
    ResultTable table{.header = {"architecture", "neighbours", "measure", "nucleus_class", "mean",
                                 "se", "low", "high", "synthetic"}};
    for (const NeighbourhoodStudy::Row& row : study.rows) {
        const auto add = [&](const char* measure, const Estimate& estimate,
                             const std::string& nucleusClass = {}) {
            table.rows.push_back({settingsOf(row).architecture,
                                  static_cast<double>(neighbourhoodSize(settingsOf(row))), measure,
                                  nucleusClass, estimate.mean, estimate.se, estimate.low,
                                  estimate.high, study.synthetic ? "true" : "false"});
        };
        if (const auto& evaluation = row.run.evaluation) {
            add("error", errorOf(evaluation->test[Metric::Accuracy]));
            add("auc", evaluation->test[Metric::Auc]);
        }
        if (const auto& difference = row.run.difference)
            add("error_change", errorOf((*difference)[Metric::Accuracy], 0));
        if (row.nuclei) {
            Estimate within = noEstimate;
            within.mean = row.nuclei->aucWithinImages;
            add("nucleus_auc", row.nuclei->auc, study.nucleusClass);
            add("nucleus_auc_within_images", within, study.nucleusClass);
        }
    }
    return table;
}

ResultTable studyCurves(const NeighbourhoodStudy& study) {
    ResultTable table{
        .header = {"neighbours", "nucleus_class", "false_positive_rate", "true_positive_rate"}};
    for (const NeighbourhoodStudy::Row& row : study.rows)
        if (row.nuclei)
            for (const auto [x, y] : row.nuclei->curve)
                table.rows.push_back({static_cast<double>(neighbourhoodSize(settingsOf(row))),
                                      study.nucleusClass, x, y});
    return table;
}

std::string describeStudy(const NeighbourhoodStudy& study) {
    const auto trained = std::ranges::find_if(
        study.rows, [](const auto& row) { return row.run.evaluation.has_value(); });
    if (trained == study.rows.end())
        return {};
    std::string text = trained->run.evaluation->describeMean() +
                       " Intervals are from a bootstrap of the patients.";
    if (study.rows.size() > 1 && trained == study.rows.begin())
        text += std::format(" Changes in error are from {}, paired by patient.",
                            trained->run.contender.title);
    if (const auto& nuclei = trained->nuclei)
        text +=
            std::format(" Nucleus AUC is how well held-out attention, scaled from 0 to 1 in "
                        "each image, tells {} {} nuclei from {} others, in the {} test images "
                        "that hold both kinds.",
                        nuclei->positives, study.nucleusClass, nuclei->negatives, nuclei->images);
    else if (!study.nucleusClass.empty())
        text += std::format(" No test image holds both {} nuclei and others, so there is no "
                            "nucleus AUC.",
                            study.nucleusClass);
    return study.synthetic ? text + " Synthetic data." : text;
}

std::vector<std::string> studyNotes(const NeighbourhoodStudy& study) {
    std::vector<std::string> notes;
    for (const auto& [run, nuclei] : study.rows) {
        if (!run.evaluation)
            notes.push_back(std::format("{} failed: {}", run.contender.title, run.problem));
        for (const std::string& note : run.notes)
            if (!std::ranges::contains(notes, note))
                notes.push_back(note);
    }
    return notes;
}

} // namespace stainscope
