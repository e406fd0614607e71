#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "app/cli/training_options.h"
#include "core/base/error.h"
#include "core/io/files.h"
#include "viz/figures/save_figure.h"
#include "viz/nuclei/study_figures.h"

#include <CLI/ExtraValidators.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <memory>

namespace stainscope::cli {
namespace {

struct Options : TrainingOptions {
    std::string sizes;
    std::string nucleusClass;
    std::filesystem::path folder;
    std::string format = "png";
    int dpi = printDpi;
    std::string caseId;
    Naming naming = Naming::Pseudonyms;
};

nlohmann::json toJson(const Estimate& estimate) {
    return {{"mean", estimate.mean},
            {"se", estimate.se},
            {"low", estimate.low},
            {"high", estimate.high}};
}

nlohmann::json toJson(const NeighbourhoodStudy& study) {
    auto rows = nlohmann::json::array();
    for (const auto& [run, nuclei] : study.rows) {
        nlohmann::json& row = rows.emplace_back(
            run.evaluation ? figuresOf(*run.evaluation) : nlohmann::json{{"problem", run.problem}});
        row["architecture"] = run.contender.settings.architecture;
        row["neighbours"] = neighbourhoodSize(run.contender.settings);
        row["difference"] = run.difference;
        if (run.evaluation)
            row["error"] = toJson(errorOf(run.evaluation->test[Metric::Accuracy]));
        if (nuclei)
            row["nuclei"] = {{"class", study.nucleusClass},
                             {"auc", toJson(nuclei->auc)},
                             {"auc_within_images", nuclei->aucWithinImages},
                             {"images", nuclei->images},
                             {"positives", nuclei->positives},
                             {"negatives", nuclei->negatives}};
    }
    return rows;
}

void writeFiles(Console& console, const Project& project, const NeighbourhoodStudy& whole,
                const Options& options) {
    const Anonymiser anonymiser(project, options.naming);
    const NeighbourhoodStudy study = anonymised(whole, anonymiser);
    const auto save = [&](std::string_view name, const Figure& figure) {
        saveFigure(options.folder / std::format("{}.{}", name, options.format), figure,
                   options.dpi);
    };
    writeFile(options.folder / "neighbourhoods.csv", toCsv(studyDetails(study)));
    if (study.hasNucleusRoc())
        writeFile(options.folder / "neighbourhoods-roc.csv", toCsv(studyCurves(study)));
    save("neighbourhoods", studyFigure(study));

    const std::string& caseId = options.caseId.empty() ? whole.exampleCase : options.caseId;
    const StudyMaps maps = anonymised(loadStudyMaps(project, whole, caseId), anonymiser);
    save("neighbourhoods-maps", studyMapsFigure(maps, false));
    if (maps.ofNuclei)
        save("neighbourhoods-maps-dimmed", studyMapsFigure(maps, true));
    console.message(
        std::format("Wrote {}. The maps are of case {}.", options.folder.string(), caseId));
}

void sweep(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    const auto contenders = sweepContenders(
        options.architecture, options.preset, options.choices,
        parseSizes(options.sizes.empty() ? usualSizes(options.architecture) : options.sizes));
    TrainingPlan plan = planSplits(project, requestOf(options));
    Console& console = program.console;
    announce(console, project, plan);
    // Better now than after hours of training.
    if (!options.caseId.empty() && !std::ranges::contains(testCasesOf(plan), options.caseId))
        throw Error("Case {} is in no test set, so it gets no maps. Choose from: {}.",
                    options.caseId, listBriefly(testCasesOf(plan)));
    if (!options.folder.empty())
        makeFolder(options.folder);

    const NeighbourhoodStudy study = studyNeighbourhoods(
        project, plan, contenders, options.nucleusClass, program.runtime(), console.progress(),
        [&](const NeighbourhoodStudy& soFar) {
            const ComparisonRow& run = soFar.rows.back().run;
            if (run.evaluation)
                console.message(
                    std::format("{}: error {}", run.contender.title,
                                formatMean(errorOf(run.evaluation->test[Metric::Accuracy]))));
        });
    for (const std::string& note : studyNotes(study))
        console.message(note);
    console.message(describeStudy(study));
    console.result(toJson(study), studySummary(study));
    const auto failed = std::ranges::count_if(
        study.rows, [](const NeighbourhoodStudy::Row& row) { return !row.run.evaluation; });
    program.someCaseFailed = failed > 0;
    if (!options.folder.empty() && failed < std::ssize(study.rows))
        writeFiles(console, project, study, options);
}

} // namespace

void addNeighbourhoodCommands(Program& program) {
    const auto options = std::make_shared<Options>();
    options->architecture = "k-mil";
    CLI::App& command = *program.app.add_subcommand(
        "neighbourhoods", "Sweep K-MIL's J or BioX-CPath's k on the same splits; resumes");
    command.add_option("--architecture", options->architecture, namesOf(sweepableArchitectures()))
        ->capture_default_str();
    command.add_option("--sizes", options->sizes,
                       std::format("With commas between. For J: {}; for k: {}", usualSizes("k-mil"),
                                   usualSizes("bioxcpath")));
    command.add_option("--nucleus-class", options->nucleusClass,
                       "The imported class that attention should find");
    auto* out = command.add_option("--out", options->folder, "Write tables, charts and maps here");
    command.add_option("--case", options->caseId, "The test case whose maps are drawn")->needs(out);
    command.add_option("--format", options->format, "Of the figures")
        ->check(CLI::IsMember({"png", "tif", "svg", "pdf"}))
        ->capture_default_str();
    command.add_option("--dpi", options->dpi, "Of PNG and TIFF figures")
        ->check(CLI::Range(36, 1200))
        ->capture_default_str();
    addNamingOption(command, options->naming);
    addTrainingOptions(command, *options);
    for (const char* single : {"--context", "--neighbours"})
        command.remove_option(command.get_option(single));
    command.callback([&program, options] { sweep(program, *options); });
}

} // namespace stainscope::cli
