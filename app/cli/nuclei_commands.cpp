#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/base/error.h"
#include "core/cohort/annotations/interchange.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/nuclei/export_nuclei.h"
#include "core/pipeline/nuclei/import_nuclei.h"
#include "core/pipeline/nuclei/regions.h"
#include "core/pipeline/nuclei/slide_nuclei.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <ranges>

namespace stainscope::cli {
namespace {

struct Options {
    std::string project;
    std::string caseId;
    std::string stain;
    std::string file;
    std::string folder;
    bool isWholeSlide = false;
    bool isInMicrons = false;
    bool isAll = false;
    Naming naming = Naming::Pseudonyms;
};

/// One line a slide, with a word on it under `column`.
class Listing {
public:
    explicit Listing(const std::string& column)
        : table_{.header = {"case", "stain", "nuclei", column}} {}

    void add(const std::string& caseId, const std::string& stain, std::size_t count,
             const std::string& word) {
        json_.push_back(
            {{"case", caseId}, {"stain", stain}, {"nuclei", count}, {table_.header.back(), word}});
        table_.rows.push_back({caseId, stain, static_cast<double>(count), word});
    }

    void print(Console& console) const { console.result(json_, table_); }

private:
    nlohmann::json json_ = nlohmann::json::array();
    ResultTable table_;
};

/// A slide that fails is named, and does not stop the case's other slides.
void forSlides(Program& program, const Project& project, const Options& options,
               const std::function<void(const Case&, const CaseSlide&, const Progress&)>& work) {
    const auto isAsked = [&](const SlideEntry& slide) {
        return options.stain.empty() || stainKey(options.stain) == stainKey(slide.stain);
    };
    bool isAnyAsked = false;
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        const CaseSlides opened = openCase(project, entry.id);
        std::vector<std::string> problems;
        for (const auto& [index, slide] : std::views::enumerate(opened.slides))
            try {
                isAnyAsked = isAnyAsked || isAsked(slide.entry);
                if (isAsked(slide.entry))
                    work(entry, slide, progress.step(index, opened.slides.size()));
            } catch (const Error& error) {
                problems.emplace_back(error.what());
            }
        if (!problems.empty())
            throw Error("{}", joined(problems, " "));
    });
    if (!isAnyAsked)
        throw Error("There is no slide with the stain \"{}\".", options.stain);
}

std::vector<SlideOutline> readRegions(const std::string& file, const CaseSlide& slide) {
    std::vector<SlideOutline> regions;
    for (const Annotation& shape : readAnnotationFile(file, slide.slide->info().bounds))
        if (shape.roi.hasArea() && shape.role == Annotation::Role::Annotation)
            regions.append_range(outlinesOf(shape.roi));
    if (regions.empty())
        throw Error("{} holds no annotation with an area.", file);
    return regions;
}

void detect(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    if (!options.file.empty() && options.stain.empty() &&
        project.findCase(options.caseId).slides.size() > 1)
        throw Error("Say with --stain which slide of {} the regions were drawn on.",
                    options.caseId);
    Listing listing("source");
    forSlides(program, project, options,
              [&](const Case& entry, const CaseSlide& slide, const Progress& progress) {
                  if (slide.slide && (options.isWholeSlide || !options.file.empty()))
                      saveNucleusRegions(project, slide.fingerprint,
                                         options.isWholeSlide ? std::vector<SlideOutline>()
                                                              : readRegions(options.file, slide));
                  const SlideNuclei nuclei = nucleiOf(project, slide, progress);
                  listing.add(entry.id, slide.entry.stain, nuclei.centres.size(),
                              std::string(nuclei.isImported ? "imported" : "detected") +
                                  (nuclei.regions.empty() ? "" : " in regions"));
              });
    listing.print(program.console);
}

void importCentres(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    const NucleiImport planned =
        planNucleiImport(project,
                         {options.file, options.caseId, options.stain,
                          options.isInMicrons ? std::optional(CentreUnit::Microns) : std::nullopt},
                         program.console.progress());
    applyNucleiImport(project, planned);
    for (const std::string& note : planned.notes)
        program.console.message(note);
    Listing listing("earlier_import");
    for (const SlideImport& slide : planned.slides)
        listing.add(slide.caseId, slide.stain, slide.nuclei.centres.size(),
                    slide.replaces ? "replaced" : "none");
    listing.print(program.console);
}

void exportTables(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    const Anonymiser anonymiser(project, options.naming);
    Listing listing("file");
    forSlides(program, project, options,
              [&](const Case& entry, const CaseSlide& slide, const Progress& progress) {
                  const auto table = nucleiTable(project, entry.id, slide, anonymiser, progress);
                  const auto file = std::filesystem::path(options.folder) /
                                    anonymiser.fileName(
                                        entry.id, std::format("_{}_nuclei.csv", slide.entry.stain));
                  writeFile(file, toCsv(table));
                  listing.add(entry.id, slide.entry.stain, table.rows.size(), file.string());
              });
    listing.print(program.console);
}

void forget(Program& program, const Options& options) {
    if (options.caseId.empty() && !options.isAll)
        throw Error("Say whose imported centres to remove, with --case or --all.");
    const Project project = loadProject(options.project);
    auto forgotten = nlohmann::json::array();
    ResultTable table{.header = {"case", "stain"}};
    forSlides(program, project, options, [&](const Case& entry, const CaseSlide& slide, auto&) {
        if (!slide.problem.empty())
            throw Error("{}", slide.problem);
        if (forgetImportedNuclei(project, slide.fingerprint)) {
            forgotten.push_back({{"case", entry.id}, {"stain", slide.entry.stain}});
            table.rows.push_back({entry.id, slide.entry.stain});
        }
    });
    program.console.result(forgotten, table);
}

} // namespace

void addNucleiCommands(Program& program) {
    const auto options = std::make_shared<Options>();
    auto* nuclei = program.app.add_subcommand("nuclei", "Detect, import and export nuclei");
    nuclei->require_subcommand(1);
    const auto add = [&](const char* name, const char* help, auto* run) {
        auto* command = nuclei->add_subcommand(name, help);
        command->add_option("PROJECT", options->project)->required();
        command->add_option("--case", options->caseId, "Only this case");
        command->add_option("--stain", options->stain, "Only this stain");
        command->callback([&program, options, run] { run(program, *options); });
        return command;
    };

    auto* command = add("detect", "Find and count nuclei; resumes", detect);
    command
        ->add_option("--regions", options->file,
                     "From now on, limit the slide's nuclei to the areas in this GeoJSON or XML")
        ->needs("--case");
    command->add_flag("--whole-slide", options->isWholeSlide, "Lift such limits")
        ->excludes("--regions");

    command = add("import", "Use centres from a file in place of the detector's", importCentres);
    command->add_option("FILE", options->file, "CSV, or QuPath's measurements or GeoJSON")
        ->required();
    command->add_flag("--microns", options->isInMicrons, "Plain x and y are µm, not pixels");

    command = add("export", "Write each slide's nuclei and their measurements", exportTables);
    command->add_option("--out", options->folder, "The folder for the CSV files")->required();
    addNamingOption(*command, options->naming);

    add("forget", "Remove imported centres, so that the detector's count again", forget)
        ->add_flag("--all", options->isAll, "Of every case")
        ->excludes("--case");
}

} // namespace stainscope::cli
