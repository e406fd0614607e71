#include "core/pipeline/comparison.h"

#include "core/base/error.h"
#include "core/io/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <limits>
#include <ranges>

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
    return kind == Kind::Model ? "model" : "ablation";
}

std::vector<Contender> allContenders(const std::string& preset, const SettingChoices& choices) {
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
        else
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

std::vector<Contender> pickContenders(const std::vector<Contender>& all,
                                      const std::vector<std::string>& names) {
    std::vector<Contender> picked;
    for (const std::string& name : names) {
        auto matches = all | std::views::filter([&](const Contender& contender) {
                           if (name == "models")
                               return contender.kind == Kind::Model;
                           if (name == "ablations")
                               return contender.kind == Kind::Ablation || &contender == all.data();
                           return contender.name == name;
                       });
        if (matches.empty())
            throw Error("There is no \"{}\" to compare. Choose from: models, ablations, {}.", name,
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
    const TrainingCohort cohort = gatherCohort(project, plan, runtime, progress);
    std::vector<ComparisonRow> rows;
    for (const Contender& contender : contenders) {
        ComparisonRow row{.contender = contender};
        try {
            row.evaluation =
                evaluateContender(project, cohort, contender, runtime.device,
                                  cohort.remaining.step(rows.size(), contenders.size()));
        } catch (const Error& error) {
            row.problem = error.what();
        }
        if (row.evaluation && !rows.empty() && rows.front().evaluation)
            row.difference =
                estimateDifference(row.evaluation->scorings(), rows.front().evaluation->scorings());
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
