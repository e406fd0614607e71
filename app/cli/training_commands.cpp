#include "app/cli/commands.h"
#include "app/cli/training_options.h"
#include "core/io/files.h"
#include "core/pipeline/comparison.h"
#include "core/pipeline/training.h"
#include "viz/evaluation/evaluation_charts.h"
#include "viz/figures/save_figure.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <chrono>
#include <format>
#include <memory>
#include <set>

namespace stainscope::cli {
namespace {

struct Options : TrainingOptions {
    std::vector<std::string> only;
    std::filesystem::path plots;
    std::filesystem::path csv;
};

/// At most a line a second, so that a small cohort does not flood the terminal.
EpochListener epochPrinter(Console& console, std::size_t networkCount) {
    using Clock = std::chrono::steady_clock;
    return [&console, networkCount, next = Clock::now()](const nn::EpochReport& report) mutable {
        if (Clock::now() < next)
            return;
        next = Clock::now() + std::chrono::seconds(1);
        console.message(std::format(
            "Network {} of {}, epoch {}: loss {:.3f}; validation loss {:.3f}, accuracy {:.3f}, "
            "AUC {:.3f}",
            report.fold + 1, networkCount, report.epoch, report.trainingLoss, report.validationLoss,
            report.validationAccuracy, report.validationAuc));
    };
}

void train(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    const TrainingRequest request = requestOf(options);
    TrainingPlan plan = planTraining(project, request);
    Console& console = program.console;
    announce(console, project, plan);

    const ModelCard card =
        trainModel(project, request, program.runtime(), console.progress(),
                   epochPrinter(console, plan.splits.size()), [&](const std::string& note) {
                       console.message(note);
                       plan.notes.push_back(note);
                   });
    const Evaluation evaluation = readEvaluation(card);
    nlohmann::json result = figuresOf(evaluation);
    result.update({{"model", request.modelName},
                   {"classes", plan.classes},
                   {"class_counts", plan.classCounts},
                   {"settings", card.settings},
                   {"synthetic", card.synthetic},
                   {"notes", plan.notes}});
    console.message(
        std::format("Saved the model \"{}\". {}", request.modelName, describeColumns(evaluation)));
    console.result(result, metricsTable(evaluation));
    if (!options.plots.empty())
        saveFigure(options.plots,
                   EvaluationCharts(evaluation, plan.classes)
                       .figure(QString::fromStdString(request.modelName), card.synthetic));
}

void compare(Program& program, Options options) {
    const Project project = loadProject(options.project);
    const auto all = allContenders(options.preset, options.choices);
    if (options.only.empty() && all.front().kind == Contender::Kind::Nuclei)
        options.only = {"nuclei"};
    else if (options.only.empty())
        options.only = {"models", "ablations"};
    const auto contenders = pickContenders(all, options.only);
    options.request.settings.seed = options.choices.seed;
    TrainingPlan plan = planSplits(project, options.request);
    Console& console = program.console;
    announce(console, project, plan);

    const auto rows = compareModels(
        project, plan, contenders, program.runtime(), console.progress(),
        [&](const ComparisonRow& row) {
            console.message(std::format("{}: {}", row.contender.title,
                                        row.evaluation
                                            ? "AUC " + formatMean(row.evaluation->test[Metric::Auc])
                                            : row.problem));
        });
    auto result = nlohmann::json::array();
    std::set<std::string> skipped;
    for (const auto& [contender, evaluation, problem, difference, runKey, notes] : rows) {
        nlohmann::json& row = result.emplace_back(
            evaluation ? figuresOf(*evaluation) : nlohmann::json{{"problem", problem}});
        row.update({{"name", contender.name},
                    {"title", contender.title},
                    {"kind", kindName(contender.kind)},
                    {"difference", difference},
                    {"notes", notes}});
        skipped.insert_range(notes);
    }
    for (const std::string& note : skipped)
        console.message(note);
    console.message(describeComparison(rows));
    console.result(result, comparisonSummary(rows));
    if (!options.csv.empty())
        writeFile(options.csv, toCsv(comparisonDetails(rows)));
    program.someCaseFailed =
        !std::ranges::all_of(rows, [](const ComparisonRow& row) { return row.problem.empty(); });
}

} // namespace

void addTrainingCommands(Program& program) {
    const auto options = std::make_shared<Options>();

    CLI::App& trainCommand = *program.app.add_subcommand(
        "train", "Train and test a model, first computing whatever is missing; resumes");
    addModelOptions(trainCommand, *options);
    trainCommand
        .add_option("--plots", options->plots,
                    "Draw the test results in this PNG, TIFF, SVG or PDF file")
        ->check([](const std::string& name) {
            // Better now than after hours of training.
            const QString extension = toQString(std::filesystem::path(name).extension()).toLower();
            const bool known = !extension.isEmpty() && figureFileFilter().contains('*' + extension);
            return known ? "" : "it must end in .png, .tif, .svg or .pdf";
        });
    addTrainingOptions(trainCommand, *options);
    trainCommand.callback([&program, options] { train(program, *options); });

    CLI::App& compareCommand = *program.app.add_subcommand(
        "compare", "Test the comparators and ablations on the same splits; resumes");
    compareCommand
        .add_option(
            "--only", options->only,
            "Names with commas between, or models, ablations or nuclei; the first is the reference")
        ->delimiter(',')
        ->allow_extra_args(false);
    compareCommand.add_option("--csv", options->csv, "Also write every figure to this file");
    addTrainingOptions(compareCommand, *options);
    compareCommand.callback([&program, options] { compare(program, *options); });
}

} // namespace stainscope::cli
