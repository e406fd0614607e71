#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/base/error.h"
#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/annotation_export.h"
#include "core/pipeline/case_annotations.h"
#include "viz/annotations/annotation_text.h"
#include "viz/annotations/heatmap_tiles.h"

#include <CLI/ExtraValidators.hpp>
#include <QRegularExpression>
#include <nlohmann/json.hpp>

#include <memory>
#include <utility>

namespace stainscope::cli {
namespace {

using nlohmann::json;

struct Options {
    std::string project;
    std::string caseId;
    std::string stain;
    std::vector<std::filesystem::path> files;
    bool replaces = false;
    std::filesystem::path folder;
    bool carriesOver = false;
    Naming naming = Naming::Pseudonyms;
    std::string model;
    HeatmapChoice map;
};

/// Those of the stain that was asked for, or else all.
std::vector<std::size_t> slidesAsked(const CaseSlides& slides, const Options& options) {
    std::vector<std::size_t> asked;
    std::vector<std::string> stains;
    for (const CaseSlide& slide : slides.slides) {
        if (options.stain.empty() || stainKey(options.stain) == stainKey(slide.entry.stain))
            asked.push_back(stains.size());
        stains.push_back(slide.entry.stain);
    }
    if (asked.empty() && !options.caseId.empty())
        throw Error("Case {} has no stain {}. It has {}.", slides.id, options.stain,
                    joined(stains));
    return asked;
}

/// A slide that does not open has no fingerprint, so its annotations cannot be found.
void reportUnopened(Program& program, const CaseSlides& slides) {
    for (const CaseSlide& slide : slides.slides) {
        if (slide.problem.empty())
            continue;
        program.console.message(std::format("Error in case {}: {}", slides.id, slide.problem));
        program.someCaseFailed = true;
    }
}

/// A stranger's text must not steer the terminal.
std::string printable(const std::string& text) {
    static const QRegularExpression controls(R"(\p{Cc})");
    return QString::fromStdString(text).replace(controls, " ").toStdString();
}

void list(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    json rows = json::array();
    ResultTable table{.header = {"case", "stain", "shape", "class", "name", "size"}};
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress&) {
        const CaseSlides slides = openCase(project, entry.id);
        reportUnopened(program, slides);
        for (const Annotation& annotation : loadCaseAnnotations(project, slides)) {
            const CaseSlide& slide = slides.slides[*slideOf(slides, annotation)];
            const Roi& roi = annotation.roi;
            const std::string shape = kindText(roi).toLower().toStdString();
            const RoiSize size = sizeOf(roi, slide.mpp);
            const SlideRect box = roi.bounds();
            rows.push_back({{"case", entry.id},
                            {"stain", slide.entry.stain},
                            {"id", annotation.id},
                            {"shape", shape},
                            {"class", annotation.classification.name},
                            {"name", annotation.name},
                            {"note", annotation.note},
                            {"vertices", roi.vertexCount()},
                            {"bounds_px", {box.x, box.y, box.width, box.height}},
                            {size.isInPixels ? "length_px" : "length_um", size.length},
                            {size.isInPixels ? "area_px2" : "area_mm2", size.area}});
            table.rows.push_back(
                {entry.id, slide.entry.stain, shape, printable(annotation.classification.name),
                 printable(annotation.name), sizeText(roi, slide.mpp).toStdString()});
        }
    });
    program.console.result(rows, table);
}

void importFiles(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    const CaseSlides slides = openCase(project, options.caseId);
    const std::vector<std::size_t> asked = slidesAsked(slides, options);
    if (asked.size() != 1)
        throw Error(
            "Case {} has {} slides. Say with --stain which of them the shapes were drawn on.",
            slides.id, asked.size());
    const CaseSlide& slide = slides.slides[asked.front()];
    if (!slide.problem.empty())
        throw Error("{}", slide.problem);
    AnnotationImport plan = planAnnotationImport(
        readAnnotationFiles(options.files, slide), slide, loadCaseAnnotations(project, slides),
        options.replaces ? OnSameId::Replace : OnSameId::KeepBoth);
    const std::size_t added = plan.put.size() - plan.replacedCount;
    saveAnnotationChange(project, slide.fingerprint, {.put = std::move(plan.put)});
    program.console.result(
        {{"added", added}, {"replaced", plan.replacedCount}, {"known", plan.knownCount}},
        {{"added", "replaced", "there already"},
         {{static_cast<double>(added), static_cast<double>(plan.replacedCount),
           static_cast<double>(plan.knownCount)}}});
}

/// One file for each slide that has any shapes.
class GeoJsonFolder {
public:
    GeoJsonFolder(const Project& project, const Options& options, std::string what)
        : options_(options), anonymiser_(project, options.naming), what_(std::move(what)) {}

    void write(const CaseSlides& slides, const auto& shapesOn) {
        for (const std::size_t slide : slidesAsked(slides, options_)) {
            std::vector<Annotation> shapes = shapesOn(slide);
            const std::size_t count = shapes.size();
            if (count == 0)
                continue;
            const auto path = options_.folder / geoJsonFileName(slides, slide, what_, anonymiser_);
            writeGeoJsonFile(path, std::move(shapes), slides.slides[slide], anonymiser_);
            const std::string& stain = slides.slides[slide].entry.stain;
            const std::string file = toQString(path).toStdString();
            files_.push_back(
                {{"case", slides.id}, {"stain", stain}, {"shapes", count}, {"file", file}});
            table_.rows.push_back({slides.id, stain, static_cast<double>(count), file});
        }
    }

    void print(Console& console) const {
        if (files_.empty())
            console.message("There was nothing to export.");
        console.result(files_, table_);
    }

private:
    const Options& options_;
    Anonymiser anonymiser_;
    std::string what_;
    json files_ = json::array();
    ResultTable table_{.header = {"case", "stain", "shapes", "file"}};
};

void exportAnnotations(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    GeoJsonFolder folder(project, options, "annotations");
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        CaseSlides slides = openCase(project, entry.id);
        reportUnopened(program, slides);
        const std::vector<Annotation> all = loadCaseAnnotations(project, slides);
        if (options.carriesOver && !all.empty())
            slides = prepareCase(project, std::move(slides), progress);
        folder.write(slides, [&](std::size_t slide) {
            return annotationsOn(slides, all, slide,
                                 options.carriesOver && slides.slides[slide].slide
                                     ? ExportedShapes::OfEveryStain
                                     : ExportedShapes::Own);
        });
    });
    folder.print(program.console);
}

void exportHeatmaps(Program& program, const Options& options) {
    const Project project = loadProject(options.project);
    Analyser analyser(project, options.model, program.runtime());
    GeoJsonFolder folder(project, options, "heatmap");
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        const Analysis analysis = analyser.analyse(entry.id, progress);
        const auto heatmap = makeHeatmap(analysis.explanation, analysis.patches, options.map);
        if (!heatmap)
            throw Error("The model {} has no such map.", options.model);
        folder.write(openCase(project, entry.id), [&](std::size_t slide) {
            return heatmapTiles(*heatmap, analysis.patches, slide);
        });
    });
    folder.print(program.console);
}

void addExportOptions(CLI::App& command, Options& options) {
    command.add_option("--case", options.caseId, "This case only");
    command.add_option("--stain", options.stain, "This stain only");
    command.add_option("--out", options.folder, "The folder to write into")->required();
    addNamingOption(command, options.naming);
}

} // namespace

void addAnnotationCommands(Program& program) {
    const auto options = std::make_shared<Options>();
    const auto add = [&](const char* name, const char* description, auto run) {
        CLI::App* command = program.app.add_subcommand(name, description);
        command->add_option("PROJECT", options->project)->required();
        command->callback([&program, options, run] { run(program, *options); });
        return command;
    };
    add("annotations", "List the annotations with their sizes", list)
        ->add_option("--case", options->caseId, "This case only");

    CLI::App* command =
        add("import-annotations", "Put QuPath's GeoJSON or ASAP's XML on a slide", importFiles);
    command->add_option("FILE", options->files)->required();
    command->add_option("--case", options->caseId)->required();
    command->add_option("--stain", options->stain, "Which slide, if the case has several");
    command->add_flag("--replace", options->replaces,
                      "A shape that comes back changed replaces its earlier state");

    command = add("export-annotations", "Write each slide's annotations as GeoJSON for QuPath",
                  exportAnnotations);
    addExportOptions(*command, *options);
    command->add_flag("--carry-over", options->carriesOver,
                      "Add the other stains' annotations, through the alignment");

    command =
        add("export-heatmap", "Write each slide's heatmap as GeoJSON for QuPath", exportHeatmaps);
    command->add_option("--model", options->model, "The model's name")->required();
    addExportOptions(*command, *options);
    CLI::Option* contribution = command->add_flag_callback(
        "--contribution", [options] { options->map = {HeatmapChoice::Kind::Contribution}; },
        "The contribution map, in place of the attention");
    command
        ->add_option_function<std::size_t>(
            "--layer",
            [options](std::size_t layer) {
                options->map = {HeatmapChoice::Kind::Layer, layer - 1};
            },
            "This layer's attention, from 1")
        ->check(CLI::Range(1, 99))
        ->excludes(contribution);
}

} // namespace stainscope::cli
