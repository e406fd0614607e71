#include "core/pipeline/neighbourhood_study.h"

#include "core/base/error.h"
#include "core/io/text.h"

#include <QRegularExpression>

#include <algorithm>
#include <array>
#include <format>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

bool hasNeighbours(const nn::Settings& settings) {
    return settings.graph.edges != nn::EdgeChoice::None &&
           (nn::usesNuclei(settings.architecture) ||
            settings.graph.edges != nn::EdgeChoice::Region);
}

/// As the imports spell it.
std::string findClass(const std::vector<std::string>& classes, const std::string& wanted) {
    if (std::ranges::contains(classes, wanted))
        return wanted;
    const auto found = std::ranges::find(classes, folded(wanted), folded);
    if (found != classes.end())
        return *found;
    if (classes.empty())
        throw Error("No nuclei have the class \"{}\": none were imported with classes.", wanted);
    throw Error("No nuclei have the class \"{}\". Choose from: {}.", wanted, listBriefly(classes));
}

std::vector<std::string> namesOf(const TrainingPlan& plan, const std::set<std::size_t>& members) {
    std::vector<std::string> ids;
    for (const std::size_t member : members)
        ids.push_back(plan.caseIds[member]);
    return ids;
}

std::vector<std::string> testedCases(const TrainingPlan& plan, const Evaluation& evaluation) {
    return namesOf(
        plan, {std::from_range, evaluation.cases | std::views::transform(&HeldOutCase::member)});
}

/// The one with the most nuclei of its rarer kind, or else the first of the last label.
std::string exampleOf(const Project& project, const TrainingPlan& plan,
                      const NeighbourhoodStudy& study, const NucleusLabels& labels) {
    return *std::ranges::max_element(study.testCases, {}, [&](const std::string& id) {
        std::array<std::size_t, 2> counts{};
        if (const auto found = labels.cases.find(id); found != labels.cases.end())
            for (const ImportedNuclei& slide : found->second)
                for (const int label : slide.labels)
                    if (label >= 0)
                        ++counts[slide.classes[label] == study.nucleusClass ? 1 : 0];
        return std::pair(std::ranges::min(counts),
                         project.findCase(id).label == plan.classes.back());
    });
}

std::optional<NucleusRoc> rocOf(const Project& project, const NucleusLabels& labels,
                                const std::string& nucleusClass, const ComparisonRow& run,
                                const Progress& progress) {
    if (!run.evaluation)
        return std::nullopt;
    return nucleusRoc(scoreNuclei(project, run.runKey, labels, nucleusClass,
                                  nn::usesNuclei(run.contender.settings.architecture)),
                      progress);
}

} // namespace

std::vector<nn::Choice> sweepableArchitectures() {
    std::vector<nn::Choice> all = nn::architectures();
    std::erase_if(all, [](const nn::Choice& choice) {
        return !hasNeighbours(nn::presetSettings(choice.name, nn::Settings().preset));
    });
    return all;
}

std::string sizeSymbol(const nn::Settings& settings) {
    return nn::usesNuclei(settings.architecture) ? "J" : "k";
}

int neighbourhoodSize(const nn::Settings& settings) {
    return settings.graph.neighbours - (nn::usesNuclei(settings.architecture) ? 1 : 0);
}

std::string usualSizes(const std::string& architecture) {
    return nn::usesNuclei(architecture) ? "0, 2, 5, 10" : "1, 3, 7, 15";
}

std::vector<int> parseSizes(std::string_view text) {
    std::set<int> sizes;
    for (const QString& word :
         QString::fromUtf8(text).split(QRegularExpression("[,\\s]"), Qt::SkipEmptyParts)) {
        bool isNumber = false;
        const int size = word.toUShort(&isNumber);
        if (!isNumber)
            throw Error("\"{}\" is not a number of neighbours. List them as in 0, 2, 5, 10.",
                        word.toStdString());
        sizes.insert(size);
    }
    if (sizes.empty() || sizes.size() > maxStudySizes)
        throw Error("List from 1 to {} numbers of neighbours, as in 0, 2, 5, 10.", maxStudySizes);
    return {sizes.begin(), sizes.end()};
}

std::vector<Contender> sweepContenders(const std::string& architecture, const std::string& preset,
                                       SettingChoices choices, const std::vector<int>& sizes) {
    choices.neighbours = choices.context = std::nullopt;
    if (!hasNeighbours(chooseSettings(architecture, preset, choices)))
        throw Error("With these settings, {} has no number of neighbours to vary.", architecture);
    const bool ofNuclei = nn::usesNuclei(architecture);
    std::vector<Contender> contenders;
    for (const int size : sizes) {
        (ofNuclei ? choices.context : choices.neighbours) = size;
        const nn::Settings settings = chooseSettings(architecture, preset, choices);
        const std::string title = std::format("{} = {}", sizeSymbol(settings), size);
        contenders.push_back({architecture, title,
                              ofNuclei ? Contender::Kind::Nuclei : Contender::Kind::Model,
                              settings});
    }
    return contenders;
}

std::vector<std::string> testCasesOf(const TrainingPlan& plan) {
    std::set<std::size_t> tested;
    for (const Split& split : plan.splits)
        tested.insert_range(split.test);
    return namesOf(plan, tested);
}

bool NeighbourhoodStudy::hasNucleusRoc() const {
    return std::ranges::any_of(rows, [](const Row& row) { return row.nuclei.has_value(); });
}

NeighbourhoodStudy
studyNeighbourhoods(const Project& project, const TrainingPlan& plan,
                    const std::vector<Contender>& contenders, const std::string& nucleusClass,
                    const Runtime& runtime, const Progress& progress,
                    const std::function<void(const NeighbourhoodStudy&)>& onRow) {
    plan.requireNoProblems();
    NeighbourhoodStudy study{.testCases = testCasesOf(plan)};
    constexpr double read = 0.005;
    const NucleusLabels labels =
        loadNucleusLabels(project, study.testCases, progress.slice(0, read));
    study.synthetic = labels.synthetic;
    study.nucleusClasses = labels.classes;
    study.nucleusClass = nucleusClass.empty() ? classBehindLabels(project, labels)
                                              : findClass(labels.classes, nucleusClass);

    compareModels(
        project, plan, contenders, runtime, progress.slice(read, 1), [&](const ComparisonRow& run) {
            if (run.evaluation) {
                // Cases without tissue or nuclei have been left out.
                study.testCases = testedCases(plan, *run.evaluation);
                study.exampleCase = exampleOf(project, plan, study, labels);
            }
            study.rows.push_back({run, rocOf(project, labels, study.nucleusClass, run, progress)});
            if (onRow)
                onRow(study);
        });
    return study;
}

NeighbourhoodStudy withNucleusClass(const Project& project, NeighbourhoodStudy study,
                                    const std::string& nucleusClass, const Progress& progress) {
    const NucleusLabels labels = loadNucleusLabels(project, study.testCases, progress);
    study.nucleusClass = findClass(labels.classes, nucleusClass);
    for (NeighbourhoodStudy::Row& row : study.rows)
        row.nuclei = rocOf(project, labels, study.nucleusClass, row.run, progress);
    return study;
}

NeighbourhoodStudy anonymised(NeighbourhoodStudy study, const Anonymiser& anonymiser) {
    // No table or figure of a study names a case, but classes are anyone's words.
    study.nucleusClass = anonymiser.scrubbed(study.nucleusClass);
    return study;
}

} // namespace stainscope
