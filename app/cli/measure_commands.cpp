#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/base/error.h"
#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/pseudonyms.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/io/text.h"
#include "core/pipeline/case_annotations.h"
#include "core/pipeline/measure/dab_measurement.h"
#include "core/pipeline/measure/focus_score.h"
#include "viz/charts/paint_chart.h"
#include "viz/figures/save_figure.h"
#include "viz/measure/attention_dab_chart.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <ranges>

namespace stainscope::cli {
namespace {

using nlohmann::json;

struct MeasureOptions {
    std::string project;
    std::string caseId;
    std::string model;
    std::optional<std::string> regions;
    bool eachAnnotation = false;
    /// Each is `0.3` or `CD3=0.3`.
    std::vector<std::string> thresholds;
    bool save = false;
    std::filesystem::path table;
    std::filesystem::path figure;
    Naming naming = Naming::Pseudonyms;
};

/// An object for each row, by the header's names.
json rowsOf(const ResultTable& table) {
    json rows = json::array();
    for (const auto& cells : table.rows) {
        json& row = rows.emplace_back();
        for (const auto& [name, cell] : std::views::zip(table.header, cells)) {
            std::visit([&](const auto& value) { row[name] = value; }, cell);
            if (const auto* number = std::get_if<double>(&cell);
                number && *number == std::round(*number))
                row[name] = std::llround(*number);
        }
    }
    return rows;
}

void writeTable(const Project& project, const MeasureOptions& options, const ResultTable& table) {
    if (!options.table.empty())
        writeFile(options.table, toCsv(Anonymiser(project, options.naming).scrubbed(table)));
}

DabThresholds givenThresholds(const Project& project, const MeasureOptions& options) {
    DabThresholds given;
    for (const std::string& choice : options.thresholds) {
        const std::size_t sign = choice.rfind('=');
        bool isNumber = false;
        const double value = QString::fromStdString(choice.substr(sign + 1)).toDouble(&isNumber);
        if (!isNumber)
            throw Error("--threshold takes a number such as 0.3, or CD3=0.3, and not \"{}\".",
                        choice);
        bool isUsed = false;
        for (const Case& entry : project.cases) {
            for (const SlideEntry& slide : entry.slides) {
                if (sign != std::string::npos &&
                    stainKey(slide.stain) != stainKey(choice.substr(0, sign)))
                    continue;
                if (hasDab(slide.stain)) {
                    given.set(slide.stain, value);
                    isUsed = true;
                }
            }
        }
        if (!isUsed)
            throw Error("--threshold {} fits no stain of the project that has DAB.", choice);
    }
    return given;
}

DabThresholds thresholdsFor(const Project& project, const MeasureOptions& options) {
    DabThresholds thresholds = loadDabThresholds(project);
    const DabThresholds given = givenThresholds(project, options);
    for (const auto& [stain, threshold] : given.chosen())
        thresholds.set(stain, threshold);
    if (options.save)
        saveDabThresholds(project, given);
    return thresholds;
}

std::vector<Annotation> chosenRegions(const Project& project, const CaseSlides& slides,
                                      const MeasureOptions& options) {
    std::vector<Annotation> regions = loadCaseAnnotations(project, slides);
    std::erase_if(regions, [&](const Annotation& one) {
        const std::array names{folded(one.name), folded(one.classification.name), folded(one.id)};
        return !one.roi.hasArea() || one.role != Annotation::Role::Annotation ||
               (options.regions && !std::ranges::contains(names, folded(*options.regions)));
    });
    return regions;
}

void dab(Program& program, const MeasureOptions& options) {
    const Project project = loadProject(options.project);
    const DabThresholds thresholds = thresholdsFor(project, options);
    const bool inRegions = options.regions || options.eachAnnotation;
    ResultTable table = dabTable({}, nullptr, {}, {});
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        const CaseSlides opened = openCase(project, entry.id);
        const auto regions =
            inRegions ? chosenRegions(project, opened, options) : std::vector<Annotation>();
        if (inRegions && regions.empty())
            return;
        const CaseSlides slides = prepareCase(project, opened, progress.slice(0, 0.2));
        const std::size_t count = std::max<std::size_t>(regions.size(), 1);
        for (std::size_t index = 0; index < count; ++index) {
            const Annotation* region = inRegions ? &regions[index] : nullptr;
            const auto stains =
                measureDab(project, slides, region, progress.slice(0.2, 1).step(index, count));
            table.rows.append_range(dabTable(entry.id, region, stains, thresholds).rows);
        }
    });
    if (table.rows.empty() && !program.someCaseFailed)
        throw Error("There is nothing to measure: no case has a stain with DAB{}.",
                    inRegions ? " and such an annotation" : "");
    writeTable(project, options, table);
    program.console.result(rowsOf(table), table);
}

void attentionDab(Program& program, const MeasureOptions& options) {
    const Project project = loadProject(options.project);
    const DabThresholds thresholds = thresholdsFor(project, options);
    Analyser analyser(project, options.model, program.runtime());
    ResultTable correlations = correlationTable({}, {}, {});
    ResultTable patches = attentionDabTable({}, {}, {});
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        const Analysis analysis = analyser.analyse(entry.id, progress.slice(0, 0.8));
        const auto stains =
            compareAttentionWithDab(project, prepareCase(project, openCase(project, entry.id)),
                                    analysis, progress.slice(0.8, 1));
        correlations.rows.append_range(correlationTable(entry.id, stains, thresholds).rows);
        if (!options.table.empty())
            patches.rows.append_range(attentionDabTable(stains, analysis, thresholds).rows);
        if (!options.figure.empty() && !stains.empty())
            saveFigure(options.figure,
                       chartFigure(anonymised(attentionDabChart(stains, thresholds),
                                              Anonymiser(project, options.naming))));
    });
    if (correlations.rows.empty() && !program.someCaseFailed)
        throw Error("There is nothing to compare. It takes a model that has attention, and a slide "
                    "with DAB.");
    writeTable(project, options, patches);
    program.console.result(rowsOf(correlations), correlations);
}

/// From the case's outlines, or from a proposal if it has none.
FocusScore scoreCase(const Project& project, const std::string& caseId, bool savesProposal,
                     const Progress& progress) {
    const CaseSlides slides =
        prepareCase(project, openCase(project, caseId), progress.slice(0, 0.3));
    const Progress rest = progress.slice(0.3, 1);
    if (auto score = focusScoreOf(project, slides, loadCaseAnnotations(project, slides), rest))
        return std::move(*score);
    const CaseSlide& slide = slides.slides[slideForFoci(slides)];
    const GlandSurvey survey = surveyGland(project, slide, rest);
    const AnnotationChange proposal = proposeFoci(slides, {}, survey);
    // Someone may have begun on the case during the survey.
    if (savesProposal && std::ranges::none_of(loadCaseAnnotations(project, slides), isGlandOrFocus))
        saveAnnotationChange(project, slide.fingerprint, proposal);
    return scoreFoci(slides, proposal.put, &survey);
}

json toJson(const LymphoidFocus& focus) {
    constexpr std::array statuses{"counted", "counted_by_reader", "too_few_lymphocytes",
                                  "outside_gland"};
    return {{"x", focus.place.x},
            {"y", focus.place.y},
            {"mm2", focus.area},
            {"lymphocytes", focus.lymphocytes},
            {"status", statuses.at(std::to_underlying(focus.status))}};
}

void focusScore(Program& program, const MeasureOptions& options) {
    const Project project = loadProject(options.project);
    ResultTable table{
        .header = {"case", "score", "focus_count", "gland_mm2", "outlines", "warnings"}};
    json cases = json::array();
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        FocusScore score;
        try {
            score = scoreCase(project, entry.id, options.save, progress);
        } catch (const Error& error) {
            // Cases without H&E all fail with the same words, which must not end the run.
            program.console.message(std::format("Error in case {}: {}", entry.id, error.what()));
            program.someCaseFailed = true;
            return;
        }
        table.rows.push_back({entry.id, score.score, static_cast<double>(score.focusCount),
                              score.glandArea, score.isOnlyProposed ? "proposed" : "reviewed",
                              joined(score.warnings, " ")});
        json& row = cases.emplace_back(rowsOf({table.header, {table.rows.back()}}).front());
        row["warnings"] = score.warnings;
        row["foci"] = json::array();
        for (const LymphoidFocus& focus : score.foci)
            row["foci"].push_back(toJson(focus));
    });
    writeTable(project, options, table);
    program.console.result(cases, table);
}

} // namespace

void addMeasureCommands(Program& program) {
    const auto options = std::make_shared<MeasureOptions>();
    const auto add = [&](const char* name, const char* description, const char* table, auto run) {
        auto* command = program.app.add_subcommand(name, description);
        command->add_option("PROJECT", options->project)->required();
        command->add_option("--case", options->caseId, "Only this case");
        command->add_option("--out", options->table, table);
        addNamingOption(*command, options->naming);
        command->callback([&program, options, run] { run(program, *options); });
        return command;
    };
    const auto addThresholds = [&](CLI::App* command) {
        return command
            ->add_option("--threshold", options->thresholds,
                         "An optical density in place of the project's: 0.3, or CD3=0.3,CD20=0.25")
            ->delimiter(',')
            ->allow_extra_args(false);
    };

    auto* measuring =
        add("dab", "Measure DAB-positive area and cells", "Also write the table as CSV", dab);
    measuring->add_flag("--save", options->save, "Keep the thresholds with the project")
        ->needs(addThresholds(measuring));
    measuring->add_option("--region", options->regions,
                          "Within each annotation of this name, class or id, not all the tissue");
    measuring->add_flag("--annotations", options->eachAnnotation, "Within every annotation");

    auto* comparing = add("attention-dab", "Correlate a model's attention with DAB",
                          "Write a row for each patch as CSV", attentionDab);
    comparing->add_option("--model", options->model, "The model's name")->required();
    comparing->add_option("--figure", options->figure, "Write the plot as PNG, TIFF, SVG or PDF")
        ->needs("--case");
    addThresholds(comparing);

    add("focus-score", "Give the Sjögren focus score", "Also write the table as CSV", focusScore)
        ->add_flag("--save", options->save,
                   "Keep the proposed outlines of cases that have none, for review");
}

} // namespace stainscope::cli
