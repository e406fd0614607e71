// Usage: k_mil WORK colon|ucsb|ucsb-by-batch STUDY [SETTINGS_JSON...]
// K-MIL on the sets in $STAINSCOPE_TEST_DATA, through the jobs that the commands run. WORK keeps
// the projects, and with them every finished fold, so a run that is stopped goes on where it was.
//   project   only makes the project
//   accuracy  the paper's protocol: 10 folds of colon or 4 of ucsb
//   table     five folds and 30 epochs of K-MIL's three forms, gated ABMIL and MI-Net
//   sweep     the same for J = 0, 2, 5 and 10, with the AUC of attention for epithelial nuclei
// Each runs once for each SETTINGS_JSON, such as {"preset": "published"}.

#include "core/pipeline/neighbourhood_study.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/nuclei/import_nuclei.h"
#include "tests/studies/pipeline/settings_variant.h"
#include "tests/support/folders.h"

#include <QCoreApplication>

#include <ctime>
#include <iostream>
#include <ranges>

using namespace stainscope;

namespace {

Project projectOf(const std::filesystem::path& work, const std::string& set) {
    if (isProject(work / set))
        return loadProject(work / set);
    const std::filesystem::path data = test::dataFolder() / set;
    // ucsb states no scale. At this one its squares are cut from its own pixels, as in the paper.
    const Project project = planProject({.folder = work / set,
                                         .slides = {data / "images"},
                                         .labels = data / "labels.csv",
                                         .labelColumn = set == "colon" ? "epithelial" : "diagnosis",
                                         .settings = {.fallbackMpp = set == "colon" ? 0.55 : 0.5}})
                                .project;
    if (set == "colon")
        applyNucleiImport(project, planNucleiImport(project, {.file = data / "nuclei.csv"}));
    saveNewProject(project);
    return project;
}

std::vector<Contender> contendersOf(const std::string& study, const std::string& variant) {
    const auto contender = [&](const std::string& title, const nlohmann::json& changes) {
        nlohmann::json all = {{"architecture", "k-mil"}};
        if (study != "accuracy")
            all["maxEpochs"] = 30;
        all.merge_patch(nlohmann::json::parse(variant));
        all.merge_patch(changes);
        return Contender{title, title, Contender::Kind::Nuclei, test::settingsVariant(all.dump())};
    };
    std::vector<Contender> contenders;
    if (study == "accuracy")
        contenders.push_back(contender("k-mil", nlohmann::json::object()));
    else if (study == "table")
        for (const char* name :
             {"k-mil", "k-mil-siamese", "k-mil-random", "nuclei-gated-abmil", "mi-net"})
            contenders.push_back(contender(name, {{"architecture", name}}));
    else if (study == "sweep")
        for (const int size : {0, 2, 5, 10})
            contenders.push_back(
                contender(std::format("J = {}", size), {{"graph", {{"neighbours", size + 1}}}}));
    else
        throw std::runtime_error("There is no study " + study);
    return contenders;
}

void printRow(const ComparisonRow& row) {
    if (!row.evaluation)
        throw std::runtime_error(row.problem);
    std::cout << std::format("{} ({} images, {} s of CPU so far)\n", row.contender.title,
                             row.evaluation->cases.size(), std::clock() / CLOCKS_PER_SEC)
              << toCsv(metricsTable(*row.evaluation)) << std::flush;
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 3 || test::dataFolder().empty())
        throw std::runtime_error("Usage: STAINSCOPE_TEST_DATA=DIR k_mil WORK "
                                 "colon|ucsb|ucsb-by-batch STUDY [SETTINGS_JSON...]");
    const bool isColon = arguments[1] == "colon";
    const Project project = projectOf(arguments[0], isColon ? "colon" : "ucsb");
    const std::string study = arguments[2];
    if (study == "project")
        return 0;
    if (arguments.size() == 3)
        arguments.emplace_back("{}");

    // One network a test fold, which validates on a tenth of the other images, or on a batch.
    const bool byBatch = arguments[1] == "ucsb-by-batch";
    const int testFolds = study != "accuracy" ? 5 : isColon ? 10 : 4;
    const TrainingPlan plan = planSplits(project, {.groupColumn = byBatch ? "batch" : "",
                                                   .foldCount = byBatch ? 6 : 10,
                                                   .networksPerTestSet = 1,
                                                   .testFolds = testFolds});
    for (const std::string& variant : arguments | std::views::drop(3)) {
        std::cout << std::format("== {} {} {}\n", arguments[1], study, variant);
        const auto contenders = contendersOf(study, variant);
        if (study == "sweep") {
            const auto result = studyNeighbourhoods(project, plan, contenders, "", {});
            std::cout << toCsv(studySummary(result)) << describeStudy(result) << '\n';
        } else {
            const auto rows = compareModels(project, plan, contenders, {}, {}, printRow);
            std::cout << toCsv(comparisonSummary(rows));
        }
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
