#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "core/pipeline/export/anonymised.h"
#include "viz/charts/cohort_charts.h"
#include "viz/figures/explanation_files.h"

#include <CLI/ExtraValidators.hpp>
#include <nlohmann/json.hpp>

#include <format>
#include <memory>
#include <optional>

namespace stainscope::cli {
namespace {

using Paths = std::vector<std::filesystem::path>;

struct ExplainOptions {
    std::string project;
    std::string model;
    std::string caseId;
    bool allCases = false;
    ExplanationFormat format;
    Naming naming = Naming::Pseudonyms;
};

Paths explainCase(Program& program, const Project& project, const ExplainOptions& options) {
    const std::string& label = project.findCase(options.caseId).label;
    const Progress progress = program.console.progress();
    const Analysis analysis = Analyser(project, options.model, program.runtime())
                                  .analyse(options.caseId, progress.slice(0, 0.5));
    for (const std::string& warning : analysis.warnings)
        program.console.message(warning);
    const CaseSlides slides = prepareCase(project, openCase(project, options.caseId));
    const Anonymiser anonymiser(project, options.naming);
    return writeCaseExplanation(anonymised(analysis, anonymiser), anonymised(slides, anonymiser),
                                label, options.format, progress.slice(0.5, 1));
}

Paths explainCohort(Program& program, const Project& project, const ExplainOptions& options) {
    const Progress progress = program.console.progress();
    const CohortSummary cohort =
        summariseCohort(project, options.model, program.runtime(),
                        options.allCases ? Folds::All : Folds::HeldOut, progress.slice(0, 0.9));
    for (const CohortSummary::Failure& failure : cohort.failures)
        program.console.message(std::format("Case {}: {}", failure.id, failure.cause));
    program.someCaseFailed = !cohort.failures.empty();
    program.console.message(describeCases(cohort).toStdString());
    if (cohort.cases.empty())
        throw Error("No case of {} could be explained.{}", options.project,
                    cohort.notHeldOut.empty() ? "" : " --all-cases takes training cases too.");
    return writeCohortExplanation(anonymised(cohort, Anonymiser(project, options.naming)),
                                  options.format, progress.slice(0.9, 1));
}

void explain(Program& program, const ExplainOptions& options) {
    const Project project = loadProject(options.project);
    const Paths paths = options.caseId.empty() ? explainCohort(program, project, options)
                                               : explainCase(program, project, options);
    nlohmann::json files = nlohmann::json::array();
    ResultTable table{.header = {"file"}};
    for (const std::filesystem::path& path : paths) {
        files.push_back(toQString(path).toStdString());
        table.rows.push_back({toQString(path).toStdString()});
    }
    program.console.result({{"files", files}}, table);
}

} // namespace

void addExplainCommand(Program& program) {
    const auto options = std::make_shared<ExplainOptions>();
    auto* command = program.app.add_subcommand(
        "explain", "Write the figures and tables of a case, or of the cohort");
    command->add_option("PROJECT", options->project)->required();
    command->add_option("--model", options->model, "The model's name")->required();
    auto* oneCase = command->add_option("--case", options->caseId, "This case, not the cohort");
    command->add_option("--out", options->format.folder, "The folder to write into")->required();
    command->add_option("--format", options->format.extension, "Of the figures")
        ->check(CLI::IsMember({"png", "tif", "svg", "pdf"}))
        ->capture_default_str();
    command->add_option("--dpi", options->format.dpi, "Of PNG and TIFF figures")
        ->check(CLI::Range(36, 1200))
        ->capture_default_str();
    command
        ->add_option_function<int>(
            "--layer", [options](int layer) { options->format.layer = layer - 1; },
            "Chart this layer, from 1, in place of the mean of the layers")
        ->check(CLI::Range(1, 99));
    command
        ->add_flag("--all-cases", options->allCases,
                   "Use every case and fold, not only held-out predictions")
        ->excludes(oneCase);
    addNamingOption(*command, options->naming);
    command->callback([&program, options] { explain(program, *options); });
}

} // namespace stainscope::cli
