#include "app/cli/training_options.h"

#include "core/base/error.h"
#include "core/io/text.h"
#include "core/pipeline/training_cohort.h"

#include <CLI/ExtraValidators.hpp>
#include <nlohmann/json.hpp>

#include <format>
#include <map>
#include <ranges>

namespace stainscope::cli {

std::string namesOf(const std::vector<nn::Choice>& choices) {
    return joined(choices | std::views::transform(&nn::Choice::name));
}

void addTrainingOptions(CLI::App& command, TrainingOptions& options) {
    TrainingRequest& request = options.request;
    SettingChoices& choices = options.choices;
    command.add_option("PROJECT", options.project, "The project's folder")->required();
    command.add_option(
        "--preset", options.preset,
        std::format("{}; for nuclei: {}", namesOf(nn::presets()), namesOf(nn::presets("k-mil"))));
    command.add_option("--fold-column", request.foldColumn,
                       "Each value of this column is the test set once");
    command.add_option("--test-folds", request.testFolds,
                       "Or cut the cohort into so many parts, each the test set once");
    command.add_option(
        "--group-column", request.groupColumn,
        "Keep each value of this column, such as a site, on one side of every split");
    command.add_option("--folds", request.foldCount, "Validation folds outside a test set")
        ->capture_default_str();
    command.add_option("--networks", request.networksPerTestSet,
                       "Train on only the first so many of those folds");
    command.add_option("--seed", choices.seed, "Draws the splits and the first weights");
    command.add_option("--width", choices.width, "Of the hidden layers");
    command.add_option("--epochs", choices.maxEpochs, "The most epochs for one network");
    command.add_option("-k,--neighbours", choices.neighbours, "Feature edges from each patch");
    static const std::map<std::string, nn::EdgeChoice> edgeKinds{
        {"both", nn::EdgeChoice::Both},
        {"feature", nn::EdgeChoice::Feature},
        {"region", nn::EdgeChoice::Region}};
    command
        .add_option_function<std::string>(
            "--edges", [&](const std::string& kind) { choices.edges = edgeKinds.at(kind); },
            "The graph's edges")
        ->check(CLI::IsMember(edgeKinds));
    command.add_flag("--unaligned", choices.unaligned,
                     "Join slides by their raw positions, not by the alignment");
    command.add_option("-J,--context", choices.context, "K-MIL's neighbours of each nucleus")
        ->excludes("--neighbours");
    command.add_option("--nucleus-pixels", choices.nucleusSide,
                       "The side of the square around a nucleus");
    command.add_option("--nucleus-mpp", choices.nucleusMpp, "The µm/px at which it is cut");
    command.add_option("--max-nuclei", choices.maxNuclei, "The most nuclei taken from one case");
}

void addModelOptions(CLI::App& command, TrainingOptions& options) {
    command.add_option("--name", options.request.modelName, "The new model's name")->required();
    command.add_option("--architecture", options.architecture, namesOf(nn::architectures()));
}

TrainingRequest requestOf(const TrainingOptions& options) {
    const SettingChoices& choices = options.choices;
    TrainingRequest request = options.request;
    request.settings = chooseSettings(options.architecture, options.preset, choices);
    if (!nn::usesNuclei(options.architecture) &&
        (choices.context || choices.nucleusSide || choices.nucleusMpp || choices.maxNuclei))
        throw Error("{} does not look at nuclei, so the options for them do not apply. Add "
                    "--architecture k-mil, or leave them out.",
                    options.architecture);
    return request;
}

void announce(Console& console, const Project& project, TrainingPlan& plan) {
    std::vector<std::string> counts;
    for (std::size_t c = 0; c < plan.classes.size(); ++c)
        counts.push_back(std::format("{} {}", plan.classCounts[c], plan.classes[c]));
    if (!counts.empty())
        console.message(std::format("{} patients: {}.", plan.caseIds.size(), listBriefly(counts)));
    if (plan.problems.empty()) {
        const CohortSurvey survey = surveyCohort(project, plan.caseIds);
        plan.problems = survey.problems;
        plan.notes.insert(plan.notes.end(), survey.notes.begin(), survey.notes.end());
    }
    for (const std::string& note : plan.notes)
        console.message(note);
    plan.requireNoProblems();
}

nlohmann::json figuresOf(const Evaluation& evaluation) {
    return {{"test", evaluation.test},
            {"test_is", evaluation.describeMean()},
            {"ensemble", evaluation.ensemble},
            {"test_patients", evaluation.cases.size()},
            {"confusion", confusionMatrix(evaluation.outcomes())}};
}

} // namespace stainscope::cli
