#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "viz/report/report.h"

#include <CLI/ExtraValidators.hpp>
#include <nlohmann/json.hpp>

#include <format>
#include <memory>

namespace stainscope::cli {
namespace {

struct Options {
    std::filesystem::path project;
    std::string caseId;
    std::filesystem::path file;
    ReportRequest request;
    QPageSize paper = usualPaper();
    std::string pseudonym;
};

/// A case without a verdict still gets its report, but the command fails.
CaseReport gatherCase(Program& program, const Options& options, const Progress& progress) {
    ReportRequest request = options.request;
    request.runtime = program.runtime();
    CaseReport content =
        gatherCaseReport(loadProject(options.project), options.caseId, request, progress);
    if (content.analysis)
        for (const std::string& warning : content.analysis->warnings)
            program.console.message(warning);
    if (!content.problem.empty()) {
        program.console.message("Error: the report has no verdict. " + content.problem);
        program.someCaseFailed = true;
    }
    return content;
}

CohortReport gatherCohort(Program& program, const Options& options, const Progress& progress) {
    ReportRequest request = options.request;
    request.runtime = program.runtime();
    CohortReport content = gatherCohortReport(loadProject(options.project), request, progress);
    for (const CohortSummary::Failure& failure : content.cohort.failures)
        program.console.message(std::format("Error in case {}: {}", failure.id, failure.cause));
    program.someCaseFailed = !content.cohort.failures.empty();
    return content;
}

void save(Program& program, const Options& options, std::string_view bytes) {
    writeFile(options.file, bytes);
    const std::string file = toQString(options.file).toStdString();
    program.console.result({{"file", file}, {"bytes", bytes.size()}}, {{"file"}, {{file}}});
}

void report(Program& program, const Options& options) {
    const Progress progress = program.console.progress();
    const Progress gathering = progress.slice(0, 0.8);
    const Report laidOut =
        options.caseId.empty()
            ? layOutReport(gatherCohort(program, options, gathering), options.paper)
            : layOutReport(gatherCase(program, options, gathering), options.paper);
    save(program, options, reportPdf(laidOut, progress.slice(0.8, 1)));
}

void exportBundle(Program& program, const Options& options) {
    const Progress progress = program.console.progress();
    save(program, options,
         caseBundle(gatherCase(program, options, progress.slice(0, 0.5)), options.paper,
                    progress.slice(0.5, 1)));
}

void importBundle(Program& program, const Options& options) {
    const BundleImport imported =
        importCaseBundle(loadProject(options.project), options.file, program.console.progress());
    for (const std::string& note : imported.notes)
        program.console.message(note);
    const std::string folder = toQString(imported.folder).toStdString();
    program.console.result({{"case", imported.caseId},
                            {"new_annotations", imported.newAnnotations},
                            {"known_annotations", imported.knownAnnotations},
                            {"new_readings", imported.newReadings},
                            {"folder", folder},
                            {"notes", imported.notes}},
                           {{"case", "new annotations", "already here", "new readings", "folder"},
                            {{imported.caseId, static_cast<double>(imported.newAnnotations),
                              static_cast<double>(imported.knownAnnotations),
                              static_cast<double>(imported.newReadings), folder}}});
}

void listPseudonyms(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    std::string caseId = options.caseId;
    if (!options.pseudonym.empty()) {
        const auto found = caseOfPseudonym(project, options.pseudonym);
        if (!found)
            throw Error("No case of {} has the pseudonym {}. Each project has its own.",
                        options.project.string(), options.pseudonym);
        caseId = *found;
    }
    const Anonymiser anonymiser(project);
    auto cases = nlohmann::json::array();
    ResultTable table{.header = {"pseudonym", "case"}};
    program.forCases(project, caseId, [&](const Case& entry, const Progress&) {
        cases.push_back({{"pseudonym", anonymiser.caseName(entry.id)}, {"case", entry.id}});
        table.rows.push_back({anonymiser.caseName(entry.id), entry.id});
    });
    program.console.result(cases, table);
}

void addReportOptions(CLI::App& command, Options& options) {
    command.add_option("--model", options.request.modelName,
                       "The model's name. Without it, only people's findings are reported");
    command.add_option("--out", options.file, "The file to write")->required();
    command
        .add_option_function<std::string>(
            "--paper",
            [&options](const std::string& name) {
                options.paper = QPageSize(name == "a4" ? QPageSize::A4 : QPageSize::Letter);
            },
            "By default, that of your country")
        ->check(CLI::IsMember({"a4", "letter"}));
    addNamingOption(command, options.request.naming);
}

} // namespace

void addReportCommands(Program& program) {
    const auto options = std::make_shared<Options>();
    const auto add = [&](const std::string& name, const std::string& description, auto run) {
        CLI::App* command = program.app.add_subcommand(name, description);
        command->add_option("PROJECT", options->project)->required();
        return command->callback([&program, options, run] { run(program, *options); });
    };

    CLI::App* command = add("report", "Write the PDF report of a case, or of the cohort", report);
    command->add_option("--case", options->caseId, "This case, not the cohort");
    addReportOptions(*command, *options);

    command = add("export-bundle", "Zip a case's report, figures, tables, annotations and readings",
                  exportBundle);
    command->add_option("--case", options->caseId)->required();
    addReportOptions(*command, *options);

    command = add("import-bundle", "Merge a colleague's case bundle into the case with its slides",
                  importBundle);
    command->add_option("BUNDLE", options->file)->required();

    command = add("pseudonyms", "List the cases' pseudonyms, or look one up", listPseudonyms);
    CLI::Option* wanted = command->add_option("PSEUDONYM", options->pseudonym, "Whose is this?");
    command->add_option("--case", options->caseId, "Only this case")->excludes(wanted);
}

} // namespace stainscope::cli
