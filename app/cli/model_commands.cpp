#include "app/cli/commands.h"
#include "core/io/text.h"
#include "core/pipeline/analysis.h"
#include "core/pipeline/import_model.h"

#include <nlohmann/json.hpp>

namespace stainscope::cli {
namespace {

using nlohmann::json;

struct ModelOptions {
    std::string project;
    std::string model;
    std::string caseId;
    std::string checkpoint;
    double poolingRatio = 0;
    std::vector<std::string> classes;
};

void importModel(Console& console, const ModelOptions& options) {
    const ModelCard card =
        importAuthorsCheckpoint(loadProject(options.project), options.model, options.checkpoint,
                                options.poolingRatio, options.classes);
    console.message(std::format("The checkpoint states no encoder or scale, so the model is bound "
                                "to this project's: {} at {:g} µm/px.",
                                card.encoder, card.patchMpp));
    console.result({{"name", options.model},
                    {"classes", card.task.classes},
                    {"feature_width", card.task.featureWidth},
                    {"encoder", card.encoder},
                    {"patch_mpp", card.patchMpp}},
                   {{"model", "classes", "features"},
                    {{options.model, joined(card.task.classes),
                      static_cast<double>(card.task.featureWidth)}}});
}

void predict(Program& program, const ModelOptions& options) {
    const Project project = loadProject(options.project);
    Analyser analyser(project, options.model, program.runtime());
    const std::vector<std::string>& classes = analyser.card().task.classes;

    json verdicts = json::array();
    ResultTable table{.header = {"case", "class"}};
    for (const std::string& name : classes)
        table.header.push_back(std::format("p({})", name));
    table.header.emplace_back("warnings");

    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        const Analysis analysis = analyser.predict(entry.id, progress);
        const Explanation& verdict = analysis.explanation;
        auto& row = table.rows.emplace_back();
        row = {entry.id, classes[verdict.predictedClass]};
        json probabilities;
        for (std::size_t index = 0; index < classes.size(); ++index) {
            probabilities[classes[index]] = verdict.probabilities[index];
            row.emplace_back(verdict.probabilities[index]);
        }
        row.emplace_back(joined(analysis.warnings, " "));
        verdicts.push_back({{"case", entry.id},
                            {"class", classes[verdict.predictedClass]},
                            {"probabilities", probabilities},
                            {"held_out", !analysis.seenInTraining},
                            {"synthetic", analysis.synthetic},
                            {"warnings", analysis.warnings}});
    });
    if (analyser.card().synthetic)
        program.console.message("The model was trained on synthetic slides.");
    program.console.result(verdicts, table);
}

} // namespace

void addModelCommands(Program& program) {
    const auto options = std::make_shared<ModelOptions>();

    auto* importing =
        program.app.add_subcommand("import-model", "Take a checkpoint of BioX-CPath's authors");
    importing->add_option("PROJECT", options->project)->required();
    importing->add_option("CHECKPOINT", options->checkpoint)->required();
    importing->add_option("--name", options->model, "What to call the model")->required();
    importing->add_option("--pooling-ratio", options->poolingRatio, "As it was trained with")
        ->required();
    importing->add_option("--classes", options->classes, "Their names in order, as in A,B")
        ->delimiter(',')
        ->allow_extra_args(false)
        ->required();
    importing->callback([&program, options] { importModel(program.console, *options); });

    auto* predicting = program.app.add_subcommand("predict", "Classify cases");
    predicting->add_option("PROJECT", options->project)->required();
    predicting->add_option("--model", options->model, "The model's name")->required();
    predicting->add_option("--case", options->caseId, "Only this case");
    predicting->callback([&program, options] { predict(program, *options); });
}

} // namespace stainscope::cli
