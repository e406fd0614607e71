#include "core/pipeline/comparison.h"

#include "core/base/error.h"
#include "core/io/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <format>
#include <limits>
#include <map>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

using Kind = Contender::Kind;

std::vector<Contender> edgeAblations(const nn::Settings& full) {
    std::vector<Contender> ablations;
    const auto add = [&](const char* name, const char* title, nn::EdgeChoice edges, bool aligned) {
        if (edges == full.graph.edges && aligned == full.graph.aligned)
            return;
        nn::Settings settings = full;
        settings.graph.edges = edges;
        settings.graph.aligned = aligned;
        ablations.push_back({name, title, Kind::Ablation, settings});
    };
    add("feature-edges", "Feature edges only", nn::EdgeChoice::Feature, full.graph.aligned);
    add("region-edges", "Region edges only", nn::EdgeChoice::Region, full.graph.aligned);
    add("unaligned", "Unaligned region edges", full.graph.edges, false);
    return ablations;
}

std::vector<Contender> patchContenders(const std::string& preset, const SettingChoices& choices) {
    const nn::Settings usual;
    const nn::Settings full = chooseSettings(usual.architecture, preset, choices);
    const std::vector<nn::Choice> ablations = nn::ablations();
    if (std::ranges::contains(ablations, preset, &nn::Choice::name))
        throw Error("The preset \"{}\" is an ablation, and so a row of the comparison. Choose a "
                    "preset of the whole model.",
                    preset);
    // A comparator is defined by its own kind of edges.
    SettingChoices withOwnEdges = choices;
    withOwnEdges.edges.reset();

    std::vector<Contender> all;
    for (const auto& [name, title] : nn::architectures())
        if (name == usual.architecture)
            all.insert(all.begin(), {name, title, Kind::Model, full});
        else if (!nn::usesNuclei(name))
            all.push_back({name, title, Kind::Model, chooseSettings(name, preset, withOwnEdges)});
    if (preset == usual.preset)
        all.push_back({"published", "BioX-CPath as published", Kind::Model,
                       chooseSettings(usual.architecture, "published", withOwnEdges)});
    for (const auto& [name, title] : ablations) {
        // An ablation is stated for the default preset, and leaves the same parts out of any other.
        const auto cut = nlohmann::json::diff(usual, nn::presetSettings(usual.architecture, name));
        all.push_back({name, title, Kind::Ablation, nlohmann::json(full).patch(cut)});
    }
    std::ranges::move(edgeAblations(full), std::back_inserter(all));
    return all;
}

bool hasPreset(const std::string& architecture, const std::string& preset) {
    return std::ranges::contains(nn::presets(architecture), preset, &nn::Choice::name);
}

/// Over the patients that both have tested: one may have had to skip some.
std::optional<ByMetric<Estimate>> pairedDifference(Evaluation a, Evaluation b) {
    const auto keepThoseOf = [](Evaluation& own, const Evaluation& other) {
        const std::set members(std::from_range,
                               other.cases | std::views::transform(&HeldOutCase::member));
        std::erase_if(own.cases, [&](const auto& held) { return !members.contains(held.member); });
    };
    keepThoseOf(a, b);
    keepThoseOf(b, a);
    if (a.cases.empty())
        return std::nullopt;
    return estimateDifference(a.scorings(), b.scorings());
}

Evaluation evaluateContender(const Project& project, const TrainingCohort& cohort,
                             const Contender& contender, const nn::Device& device,
                             const Progress& progress) {
    if (auto stored = storedEvaluation(project, cohort, contender.settings))
        return std::move(*stored);
    const TrainingRun run(project, cohort, contender.settings);
    const Progress named([&](double fraction, std::string_view) { progress.report(fraction); });
    progress.report(0, std::format("Training {}", contender.title));
    Evaluation evaluation = run.trainAndTest(device, named, {}).evaluation;
    run.finish(evaluation);
    return evaluation;
}

} // namespace

std::string kindName(Contender::Kind kind) {
    return std::array{"model", "ablation", "nuclei"}[std::to_underlying(kind)];
}

std::vector<Contender> allContenders(const std::string& preset, const SettingChoices& choices) {
    std::vector<Contender> ofNuclei;
    for (const auto& [name, title] : nn::architectures())
        if (nn::usesNuclei(name) && hasPreset(name, preset))
            ofNuclei.push_back({name, title, Kind::Nuclei, chooseSettings(name, preset, choices)});
    if (!ofNuclei.empty() && !hasPreset(nn::Settings().architecture, preset))
        return ofNuclei;
    std::vector<Contender> all = patchContenders(preset, choices);
    all.append_range(ofNuclei);
    return all;
}

std::vector<Contender> pickContenders(const std::vector<Contender>& all,
                                      const std::vector<std::string>& names) {
    std::vector<Contender> picked;
    for (const std::string& name : names) {
        auto matches = all | std::views::filter([&](const Contender& contender) {
                           if (name == "models")
                               return contender.kind == Kind::Model;
                           if (name == "nuclei")
                               return contender.kind == Kind::Nuclei;
                           if (name == "ablations")
                               return contender.kind == Kind::Ablation ||
                                      contender.name == nn::Settings().architecture;
                           return contender.name == name;
                       });
        if (matches.empty())
            throw Error(
                "There is no \"{}\" to compare. Choose from: models, ablations, nuclei, {}.", name,
                joined(all | std::views::transform(&Contender::name)));
        for (const Contender& match : matches)
            if (!std::ranges::contains(picked, match.name, &Contender::name))
                picked.push_back(match);
    }
    return picked;
}

std::vector<ComparisonRow> compareModels(const Project& project, const TrainingPlan& plan,
                                         const std::vector<Contender>& contenders,
                                         const Runtime& runtime, const Progress& progress,
                                         const std::function<void(const ComparisonRow&)>& onRow) {
    std::map<std::string, TrainingCohort> cohorts;
    for (const Contender& contender : contenders)
        cohorts[cohortKind(contender.settings)];
    Progress remaining = progress;
    for (auto& [kind, cohort] : cohorts) {
        const auto first = std::ranges::find(
            contenders, kind, [](const Contender& some) { return cohortKind(some.settings); });
        cohort = gatherCohort(project, plan, runtime, remaining, first->settings);
        remaining = cohort.remaining;
    }

    std::vector<ComparisonRow> rows;
    for (const Contender& contender : contenders) {
        const TrainingCohort& cohort = cohorts.at(cohortKind(contender.settings));
        ComparisonRow row{.contender = contender,
                          .runKey = runKey(cohort, contender.settings),
                          .notes = cohort.skipped};
        try {
            row.evaluation = evaluateContender(project, cohort, contender, runtime.device,
                                               remaining.step(rows.size(), contenders.size()));
            for (HeldOutCase& held : row.evaluation->cases)
                held.member = std::ranges::find(plan.caseIds, cohort.plan.caseIds[held.member]) -
                              plan.caseIds.begin();
        } catch (const Error& error) {
            row.problem = error.what();
        }
        if (row.evaluation && !rows.empty() && rows.front().evaluation)
            row.difference = pairedDifference(*row.evaluation, *rows.front().evaluation);
        if (onRow)
            onRow(row);
        rows.push_back(std::move(row));
    }
    return rows;
}

ResultTable comparisonSummary(const std::vector<ComparisonRow>& rows) {
    ResultTable table{.header = {"Model", "Accuracy", "AUC", "AP", "Ensemble AUC",
                                 "AUC difference (95% interval)"}};
    for (const auto& [contender, evaluation, problem, difference, runKey, notes] : rows) {
        auto& cells = table.rows.emplace_back(1, contender.title);
        if (evaluation) {
            for (const Metric metric : {Metric::Accuracy, Metric::Auc, Metric::AveragePrecision})
                cells.emplace_back(formatMean(evaluation->test[metric]));
            cells.emplace_back(formatMean(evaluation->ensemble[Metric::Auc]));
        }
        if (difference && !std::isnan((*difference)[Metric::Auc].mean))
            cells.emplace_back(std::format("{:+.3f} ({})", (*difference)[Metric::Auc].mean,
                                           formatInterval((*difference)[Metric::Auc])));
        cells.resize(table.header.size(), "–");
    }
    return table;
}

ResultTable comparisonDetails(const std::vector<ComparisonRow>& rows) {
    ResultTable table{.header = {"name", "kind", "metric", "mean", "se", "low", "high", "ensemble",
                                 "ensemble_low", "ensemble_high", "difference", "difference_low",
                                 "difference_high"}};
    for (const auto& [contender, evaluation, problem, difference, runKey, notes] : rows) {
        if (!evaluation)
            continue;
        for (const auto& [metric, key, title] : metricNames) {
            const Estimate& test = evaluation->test[metric];
            const Estimate& ensemble = evaluation->ensemble[metric];
            constexpr double none = std::numeric_limits<double>::quiet_NaN();
            const Estimate paired =
                difference ? (*difference)[metric] : Estimate{none, none, none, none};
            table.rows.push_back({contender.name, kindName(contender.kind), std::string(key),
                                  test.mean, test.se, test.low, test.high, ensemble.mean,
                                  ensemble.low, ensemble.high, paired.mean, paired.low,
                                  paired.high});
        }
    }
    return table;
}

std::string describeComparison(const std::vector<ComparisonRow>& rows) {
    std::string text;
    if (!rows.empty() && rows.front().evaluation)
        text = std::format("{} Ensemble AUC is over all test patients together. Differences are "
                           "from {}, by a paired bootstrap of the patients.",
                           rows.front().evaluation->describeMean(), rows.front().contender.title);
    for (const ComparisonRow& row : rows)
        if (!row.evaluation)
            text += std::format("\n{} failed: {}", row.contender.title, row.problem);
    return text;
}

} // namespace stainscope
