// The figures of docs/training.md. Usage: training FOLDER [PART...]
// Each part adds FOLDER/PART.txt and PART.csv row by row, and goes on from where it was stopped.

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/comparison.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/side_by_side.h"
#include "core/stats/draw.h"
#include "tests/support/folders.h"

#include <QCoreApplication>
#include <QProcess>
#include <QThread>

#include <algorithm>
#include <ctime>
#include <format>
#include <iostream>
#include <ranges>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

/// No other test, study or demo uses seeds from here on, so nothing was tuned on them.
constexpr std::uint64_t firstUnseenSeed = 52'000'000;
constexpr std::size_t heldOutCases = 100;

std::string toMarkdown(const ResultTable& table) {
    std::string text;
    std::string rule;
    for (const std::string& name : table.header) {
        text += std::format("| {} ", name);
        rule += "|---";
    }
    text += std::format("|\n{}|\n", rule);
    for (const auto& row : table.rows) {
        for (const auto& cell : row)
            text += std::format("| {} ", std::get<std::string>(cell));
        text += "|\n";
    }
    return text;
}

/// Classes take turns, and the column `fold` has five values.
Project phantomProject(const fs::path& folder, std::size_t count, const phantom::CaseSpec& first) {
    Project project{.folder = folder, .settings = {.encoder = "builtin"}};
    const int cores = QThread::idealThreadCount();
    if (!isProject(folder)) {
        project.cases.resize(count);
        makeFolder(folder / "slides");
        runSideBySide(count, cores, {}, [&](std::size_t i, const Progress&) {
            phantom::CaseSpec spec = first;
            spec.seed += i;
            spec.positive = i % 2 == 1;
            Case& made = project.cases[i];
            made = {.id = std::format("case{:03}", i),
                    .label = spec.positive ? "positive" : "negative",
                    .columns = {{"fold", std::to_string(i / 2 % 5)}}};
            for (const auto& section :
                 phantom::writeCase(spec, folder / "slides", made.id).sections)
                made.slides.push_back({.stain = section.stain, .path = section.path});
        });
        saveNewProject(project);
    }
    project = loadProject(folder);
    std::vector<std::size_t> patches(count);
    runSideBySide(count, cores, {}, [&](std::size_t i, const Progress&) {
        patches[i] = Embedder(project, {}).embed(project.cases[i].id).patches.nodeCount();
    });
    std::cout << std::format("{} cases of {} patches on average\n", count,
                             std::ranges::fold_left(patches, 0UZ, std::plus()) / count);
    return project;
}

Project hancockProject(const fs::path& folder) {
    if (isProject(folder))
        return loadProject(folder);
    const fs::path data = test::dataFolder() / "hancock";
    makeFolder(folder);
    if (QProcess::execute(
            "tar", {"-xzf", toQString(data / "features.tar.gz"), "-C", toQString(folder)}) != 0)
        throw Error("Set STAINSCOPE_TEST_DATA to the folder that holds hancock/features.tar.gz.");
    saveNewProject(planProject({.folder = folder,
                                .features = folder / "features",
                                .labels = data / "labels.csv",
                                .labelColumn = "p16"})
                       .project);
    return loadProject(folder);
}

/// The last 100 cases are the test set, and the others make five folds.
TrainingPlan heldOutPlan(const Project& project) {
    TrainingPlan plan = planSplits(project, {});
    std::vector<SplitPatient> cohort;
    for (const int label : plan.labels)
        cohort.push_back({label, cohort.size()});
    const auto test =
        std::views::iota(cohort.size() - heldOutCases, cohort.size()) | std::ranges::to<Patients>();
    plan.splits = splitsAround(cohort, test, plan.networksPerTestSet, 0);
    return plan;
}

class Study {
public:
    explicit Study(fs::path folder) : folder_(std::move(folder)) {}

    void run(const std::string& part) {
        std::cout << "# " << part << '\n' << std::flush;
        if (part == "phantom")
            heldOutPhantom();
        else if (part == "phantom-models")
            modelsOnPhantom();
        else if (part == "hancock")
            hancockOverSeeds();
        else if (part == "hancock-tables")
            tables(part, hancockProject(folder_ / "hancock"));
        else if (part == "hard-phantom")
            tables(part, phantomProject(folder_ / part, 60,
                                        {.seed = firstUnseenSeed + 1000,
                                         .signal = phantom::Signal::Colocation,
                                         .sideMicrons = 1350}));
        else
            throw Error("There is no part \"{}\".", part);
    }

private:
    [[nodiscard]] Project fociProject() const {
        return phantomProject(folder_ / "phantom", 40 + heldOutCases, {.seed = firstUnseenSeed});
    }

    std::vector<ComparisonRow> compare(const std::string& name, const Project& project,
                                       const TrainingPlan& plan, const SettingChoices& choices,
                                       const std::vector<std::string>& only) const {
        std::vector<ComparisonRow> rows;
        std::clock_t started = std::clock();
        compareModels(project, plan, pickContenders(allContenders("default", choices), only), {},
                      {}, [&](const ComparisonRow& row) {
                          std::cout
                              << std::format("{}, {}: AUC {} in {} processor seconds", name,
                                             row.contender.name,
                                             row.evaluation
                                                 ? formatMean(row.evaluation->test[Metric::Auc])
                                                 : row.problem,
                                             (std::clock() - started) / CLOCKS_PER_SEC)
                              << '\n'
                              << std::flush;
                          started = std::clock();
                          rows.push_back(row);
                          save(name, rows);
                      });
        return rows;
    }

    void save(const std::string& name, const std::vector<ComparisonRow>& rows) const {
        writeFile(
            folder_ / (name + ".txt"),
            std::format("{}\n{}\n", toMarkdown(comparisonSummary(rows)), describeComparison(rows)));
        writeFile(folder_ / (name + ".csv"), toCsv(comparisonDetails(rows)));
    }

    void heldOutPhantom() const {
        Project project = fociProject();
        compare("phantom", project, heldOutPlan(project), {}, {"bioxcpath"});

        auto labels =
            project.cases | std::views::transform(&Case::label) | std::ranges::to<std::vector>();
        std::mt19937_64 engine;
        shuffle(labels, engine);
        for (auto [entry, label] : std::views::zip(project.cases, labels))
            entry.label = label;
        compare("phantom-shuffled", project, heldOutPlan(project), {}, {"bioxcpath"});
    }

    void modelsOnPhantom() const {
        const Project project = fociProject();
        TrainingPlan plan = heldOutPlan(project);
        plan.splits.resize(plan.networksPerTestSet = 1);
        compare("phantom-models", project, plan, tableChoices, {"models"});
    }

    /// Every seed tests the same five folds, so a patient is drawn once for all of them.
    void hancockOverSeeds() const {
        const Project project = hancockProject(folder_ / "hancock");
        std::vector<Scoring> ours;
        std::vector<Scoring> logistic;
        for (const std::uint64_t seed : {0, 1, 2}) {
            const TrainingPlan plan =
                planSplits(project, {.settings = {.seed = seed}, .foldColumn = "fold"});
            const auto rows = compare(std::format("hancock-seed-{}", seed), project, plan,
                                      {.seed = seed}, {"logistic", "bioxcpath"});
            std::ranges::copy(rows[0].evaluation.value().scorings(), std::back_inserter(logistic));
            std::ranges::copy(rows[1].evaluation.value().scorings(), std::back_inserter(ours));
        }
        ResultTable table{.header = {"Over three seeds", "Mean AUC", "95% interval"}};
        for (const auto& [name, estimates] :
             {std::pair("BioX-CPath", estimateMetrics(ours)),
              std::pair("Logistic regression", estimateMetrics(logistic)),
              std::pair("Paired difference", estimateDifference(ours, logistic))})
            table.rows.push_back({name, std::format("{:.3f}", estimates[Metric::Auc].mean),
                                  formatInterval(estimates[Metric::Auc])});
        writeFile(folder_ / "hancock.txt", toMarkdown(table));
    }

    void tables(const std::string& name, const Project& project) const {
        const TrainingPlan plan =
            planSplits(project, {.foldColumn = "fold", .networksPerTestSet = 1});
        compare(name, project, plan, tableChoices, {"models", "ablations"});
    }

    static constexpr SettingChoices tableChoices{.width = 64, .maxEpochs = 40};
    fs::path folder_;
};

} // namespace
} // namespace stainscope

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    if (argc < 2)
        throw stainscope::Error("Usage: training FOLDER [PART...]");
    std::vector<std::string> parts(argv + 2, argv + argc);
    if (parts.empty())
        parts = {"phantom", "hancock", "phantom-models", "hard-phantom", "hancock-tables"};
    stainscope::Study study(std::filesystem::absolute(argv[1]));
    for (const std::string& part : parts)
        study.run(part);
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return EXIT_FAILURE;
}
