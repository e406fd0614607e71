#include "app/cli/commands.h"
#include "app/cli/naming_option.h"
#include "core/io/text.h"
#include "core/pipeline/export_features.h"

#include <nlohmann/json.hpp>

#include <optional>

namespace stainscope::cli {
namespace {

struct EmbedOptions {
    std::string project;
    std::string caseId;
    std::string exportFolder;
    Naming naming = Naming::Pseudonyms;
};

void embed(Program& program, const EmbedOptions& options) {
    const Project project = loadProject(options.project);
    Embedder embedder(project, program.runtime());
    std::optional<Anonymiser> anonymiser;
    if (!options.exportFolder.empty())
        anonymiser.emplace(project, options.naming);
    auto cases = nlohmann::json::array();
    ResultTable table{.header = {"case", "slides", "patches", "warnings"}};
    program.forCases(project, options.caseId, [&](const Case& entry, const Progress& progress) {
        const EmbeddedCase embedded = embedder.embed(entry.id, progress);
        if (anonymiser)
            exportFeatures(project, embedded, options.exportFolder, *anonymiser);

        auto slides = nlohmann::json::array();
        for (const nn::SlideFeatures& slide : embedded.features.slides)
            slides.push_back({{"stain", slide.stain},
                              {"patches", slide.onGlass.size()},
                              {"aligned", !slide.inCase.empty()}});
        const std::size_t patches = embedded.patches.nodeCount();
        cases.push_back({{"case", entry.id},
                         {"patches", patches},
                         {"slides", slides},
                         {"warnings", embedded.warnings}});
        table.rows.push_back({entry.id, static_cast<double>(slides.size()),
                              static_cast<double>(patches), joined(embedded.warnings, " ")});
    });
    program.console.result(cases, table);
}

} // namespace

void addFeatureCommands(Program& program) {
    const auto options = std::make_shared<EmbedOptions>();
    auto* command =
        program.app.add_subcommand("embed", "Find tissue, align and compute features; resumes");
    command->add_option("PROJECT", options->project)->required();
    command->add_option("--case", options->caseId, "Only this case");
    command->add_option("--export", options->exportFolder,
                        "Also write the features here, in TRIDENT's layout");
    addNamingOption(*command, options->naming);
    command->callback([&program, options] { embed(program, *options); });
}

} // namespace stainscope::cli
