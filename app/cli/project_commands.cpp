#include "app/cli/commands.h"
#include "core/base/error.h"
#include "core/io/text.h"
#include "core/pipeline/demo.h"
#include "core/pipeline/encoder_source.h"
#include "core/pipeline/imported_features.h"
#include "core/pipeline/new_project.h"

#include <CLI/ExtraValidators.hpp>
#include <nlohmann/json.hpp>

#include <ranges>

namespace stainscope::cli {
namespace {

using nlohmann::json;

void listCases(Console& console, const Project& project) {
    json cases = json::array();
    ResultTable table{.header = {"case", "label", "stains"}};
    for (const Case& entry : project.cases) {
        json slides = json::array();
        for (const SlideEntry& slide : entry.slides)
            slides.push_back({{"stain", slide.stain}, {"path", slide.file().string()}});
        cases.push_back({{"id", entry.id},
                         {"label", entry.label.empty() ? json() : json(entry.label)},
                         {"slides", slides}});
        table.rows.push_back({entry.id, entry.label,
                              joined(entry.slides | std::views::transform(&SlideEntry::stain))});
    }
    console.result(cases, table);
}

void showLicence(Console& console, const std::string& encoder) {
    for (const EncoderOffer& offer : encoderOffers()) {
        if (offer.name != encoder || encoder == "builtin")
            continue;
        console.message(std::format("Encoder: {}, to be downloaded at first use. Licence: {} ({}).",
                                    offer.title, offer.licence, offer.licenceUrl));
        if (!offer.commercialUse)
            console.message("For commercial use, choose DINOv2 S: --encoder dinov2-small.");
    }
}

void addPrecisionOption(CLI::App& command, auto& onlyFloat32) {
    command
        .add_option_function<std::string>(
            "--precision", [&](const std::string& name) { onlyFloat32 = name == "float32"; },
            "Of the encoder: auto takes 16 bits, which is much faster")
        ->check(CLI::IsMember({"auto", "float32"}));
}

void addInit(Program& program) {
    const auto request = std::make_shared<ProjectRequest>();
    auto* init = program.app.add_subcommand("init", "Make a project from slides or features");
    init->add_option("PROJECT", request->folder, "The folder to keep it in")->required();
    init->add_option("--slides", request->slides, "A folder of slides")->allow_extra_args(false);
    init->add_option("--features", request->features, "A folder of CLAM, TRIDENT or STAMP files");
    init->add_option("--pattern", request->pattern, "How files are named, as in {stain}-{patient}");
    auto* labels = init->add_option("--labels", request->labels, "A table with a row a patient");
    init->add_option("--label-column", request->labelColumn, "Its column of labels")->needs(labels);
    ProjectSettings& settings = request->settings;
    init->add_option("--mpp", settings.fallbackMpp, "µm/px of slides that state none");
    init->add_option("--patch-mpp", settings.patchMpp, "µm/px of patches")->capture_default_str();
    init->add_option("--tissue-share", settings.minTissueShare, "The least tissue in a patch")
        ->capture_default_str();
    init->add_option("--encoder", settings.encoder,
                     "A folder, a Hugging Face repository, or one of " +
                         joined(encoderOffers() | std::views::transform(&EncoderOffer::name)));
    addPrecisionOption(*init, settings.onlyFloat32);
    init->callback([&program, request] {
        if (request->slides.empty() && request->features.empty())
            throw Error("Give --slides, --features or both.");
        const ProjectPlan plan = planProject(*request);
        saveNewProject(plan.project);
        for (const std::string& note : plan.notes)
            program.console.message(note);
        showLicence(program.console, plan.project.settings.encoder);
        listCases(program.console, plan.project);
    });
}

struct Changes {
    std::string project;
    std::string labels;
    std::string labelColumn;
    std::string encoder;
    std::optional<double> mpp;
    std::optional<double> patchMpp;
    std::optional<bool> onlyFloat32;
};

void change(Console& console, const Changes& changes, Project& project) {
    ProjectSettings& settings = project.settings;
    if ((!changes.encoder.empty() || changes.patchMpp) && importedEncoder(project))
        throw Error("The features of {} are imported, so its encoder and scale are fixed.",
                    changes.project);
    if (!changes.encoder.empty()) {
        settings.encoder = canonicalEncoderName(changes.encoder);
        showLicence(console, settings.encoder);
    }
    if (changes.mpp)
        settings.fallbackMpp = changes.mpp;
    settings.patchMpp = changes.patchMpp.value_or(settings.patchMpp);
    settings.onlyFloat32 = changes.onlyFloat32.value_or(settings.onlyFloat32);
    if (!changes.labels.empty())
        for (const std::string& note : applyLabels(project, changes.labels, changes.labelColumn))
            console.message(note);
}

void addSet(Program& program) {
    const auto changes = std::make_shared<Changes>();
    auto* set = program.app.add_subcommand("set", "Change a project's labels, scale or encoder");
    set->add_option("PROJECT", changes->project)->required();
    auto* labels = set->add_option("--labels", changes->labels, "As for init");
    set->add_option("--label-column", changes->labelColumn, "As for init")->needs(labels);
    set->add_option("--mpp", changes->mpp, "As for init");
    set->add_option("--patch-mpp", changes->patchMpp, "As for init");
    set->add_option("--encoder", changes->encoder, "As for init");
    addPrecisionOption(*set, changes->onlyFloat32);
    set->callback([&program, changes] {
        listCases(program.console, updateProject(changes->project, [&](Project& project) {
                      change(program.console, *changes, project);
                  }));
    });
}

} // namespace

void addProjectCommands(Program& program) {
    const auto folder = std::make_shared<std::string>();
    auto* demo = program.app.add_subcommand("demo", "Make a synthetic cohort and the model `demo`");
    demo->add_option("PROJECT", *folder)->required();
    demo->callback([&program, folder] {
        listCases(program.console,
                  makeDemo(*folder, program.runtime(), program.console.progress()));
    });

    addInit(program);
    addSet(program);

    auto* cases = program.app.add_subcommand("cases", "List a project's cases");
    cases->add_option("PROJECT", *folder)->required();
    cases->callback([&program, folder] { listCases(program.console, loadProject(*folder)); });
}

} // namespace stainscope::cli
