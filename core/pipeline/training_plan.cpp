#include "core/pipeline/training_plan.h"

#include "core/base/error.h"
#include "core/cohort/model_store.h"
#include "core/io/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <map>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

/// More mean that the column is not what the user thinks it is.
constexpr std::size_t maxClassCount = 32;
/// With fewer test patients in a class, one of them moves its recall by over 20 points.
constexpr int steadyTestCount = 5;

/// The patients that have each value of a column.
using Partition = std::map<std::string, Patients>;

class Planner {
public:
    Planner(const Project& project, const TrainingRequest& request)
        : project_(project), request_(request) {}

    TrainingPlan plan() && {
        findClasses();
        checkCounts();
        const Partition groups = partitionBy(request_.groupColumn);
        const Partition folds = partitionBy(request_.foldColumn);
        formGroups(groups);
        if (!folds.empty())
            checkFolds(folds, groups);
        if (plan_.problems.empty() && request_.testFolds != 0)
            splitAroundDrawnFolds();
        else if (plan_.problems.empty() && folds.empty())
            splitAround(drawTestSet(patients_, request_.settings.seed), "the test set");
        for (const auto& [value, test] : folds)
            if (plan_.problems.empty())
                splitAround(test, std::format("test fold \"{}\"", value));
        if (!plan_.problems.empty())
            plan_.splits.clear();
        return std::move(plan_);
    }

private:
    template <class... Args>
    void refuse(std::format_string<Args...> message, Args&&... args) {
        plan_.problems.push_back(std::format(message, std::forward<Args>(args)...));
    }

    void findClasses() {
        std::map<std::string, int> counts;
        std::vector<std::string> unlabelled;
        for (const Case& entry : project_.cases) {
            if (entry.label.empty()) {
                unlabelled.push_back(entry.id);
                continue;
            }
            ++counts[entry.label];
            cases_.push_back(&entry);
        }
        plan_.classes = counts | std::views::keys | std::ranges::to<std::vector>();
        plan_.classCounts = counts | std::views::values | std::ranges::to<std::vector>();
        for (const Case* entry : cases_) {
            plan_.caseIds.push_back(entry->id);
            plan_.labels.push_back(static_cast<int>(
                std::ranges::lower_bound(plan_.classes, entry->label) - plan_.classes.begin()));
        }
        if (!unlabelled.empty() && !cases_.empty())
            plan_.notes.push_back(
                std::format("Left out for having no label: {}.", listBriefly(unlabelled)));
    }

    void checkCounts() {
        const int folds = request_.foldCount;
        if (folds < 2 || folds > maxFoldCount)
            return refuse("The number of folds must be from 2 to {}, not {}.", maxFoldCount, folds);
        plan_.networksPerTestSet =
            request_.networksPerTestSet == 0 ? folds : request_.networksPerTestSet;
        if (plan_.networksPerTestSet < 1 || plan_.networksPerTestSet > folds)
            refuse("With {} folds a test set can have 1 to {} networks, not {}.", folds, folds,
                   plan_.networksPerTestSet);

        const auto& classes = plan_.classes;
        if (classes.empty())
            return refuse("No case has a label. Add a label table to the project.");
        if (classes.size() == 1)
            return refuse("Every labelled case is \"{}\"; training needs two classes.", classes[0]);
        if (classes.size() > maxClassCount)
            return refuse("The labels have {} values ({}), and at most {} classes are supported. "
                          "Check that the right column holds the labels.",
                          classes.size(), listBriefly(classes), maxClassCount);
        for (std::size_t c = 0; c < classes.size(); ++c) {
            if (plan_.classCounts[c] <= folds)
                refuse("Class \"{}\" has too few patients: {}. With {} folds it needs {}, one for "
                       "each fold and one to test.",
                       classes[c], plan_.classCounts[c], folds, folds + 1);
            for (const std::string& earlier : classes | std::views::take(c))
                if (folded(earlier) == folded(classes[c]))
                    plan_.notes.push_back(std::format(R"("{}" and "{}" are taken for two classes.)",
                                                      earlier, classes[c]));
        }
    }

    /// Empty if no column is named, or if it has a problem.
    Partition partitionBy(const std::string& name) {
        if (name.empty() || cases_.empty())
            return {};
        const std::vector<std::string> names = columnNames(project_);
        const auto column = std::ranges::find_if(
            names, [&](const std::string& known) { return folded(known) == folded(name); });
        if (column == names.end()) {
            refuse("The label table has no column \"{}\". Its other columns are: {}.", name,
                   names.empty() ? "none" : listBriefly(names));
            return {};
        }
        Partition partition;
        std::vector<std::string> missing;
        for (std::size_t patient = 0; patient < cases_.size(); ++patient) {
            const auto value = cases_[patient]->columns.find(*column);
            if (value == cases_[patient]->columns.end() || value->second.empty())
                missing.push_back(plan_.caseIds[patient]);
            else
                partition[value->second].push_back(patient);
        }
        if (missing.empty())
            return partition;
        refuse("Column \"{}\" has no value for {}.", name, listBriefly(missing));
        return {};
    }

    void formGroups(const Partition& groups) {
        for (std::size_t patient = 0; patient < cases_.size(); ++patient)
            patients_.push_back({plan_.labels[patient], patient});
        for (const auto& [value, members] : groups)
            for (const std::size_t patient : members)
                patients_[patient].group = members.front();
    }

    void checkFolds(const Partition& folds, const Partition& groups) {
        if (folds.size() < 2 || folds.size() > maxFoldCount)
            return refuse("A fold column needs 2 to {} different values, and \"{}\" has {}.",
                          maxFoldCount, request_.foldColumn, folds.size());
        std::vector<const std::string*> foldOf(patients_.size());
        for (const auto& [value, members] : folds)
            for (const std::size_t patient : members)
                foldOf[patient] = &value;
        std::vector<std::string> divided;
        for (const auto& [value, members] : groups) {
            std::set<const std::string*> foldsOfGroup;
            for (const std::size_t patient : members)
                foldsOfGroup.insert(foldOf[patient]);
            if (foldsOfGroup.size() > 1)
                divided.push_back(value);
        }
        if (!divided.empty())
            refuse(R"(Column "{}" divides groups of column "{}" between test folds: {}.)",
                   request_.foldColumn, request_.groupColumn, listBriefly(divided));
    }

    /// The class with the fewest of `patients`, and how many.
    [[nodiscard]] std::pair<std::string, int> rarestClass(const Patients& patients) const {
        std::vector<int> counts(plan_.classes.size());
        for (const std::size_t patient : patients)
            ++counts[plan_.labels[patient]];
        const auto fewest = std::ranges::min_element(counts);
        return {plan_.classes[fewest - counts.begin()], *fewest};
    }

    void splitAroundDrawnFolds() {
        const int count = request_.testFolds;
        if (!request_.foldColumn.empty())
            return refuse("Give either a fold column or a number of test folds, not both.");
        if (count < 2 || count > maxFoldCount)
            return refuse("The number of test folds must be from 2 to {}, not {}.", maxFoldCount,
                          count);
        const auto parts = stratifiedParts(
            patients_, std::views::iota(0UZ, patients_.size()) | std::ranges::to<Patients>(), count,
            request_.settings.seed);
        if (std::ranges::any_of(parts, &Patients::empty))
            return refuse("There are too few {} for {} test folds.",
                          request_.groupColumn.empty() ? "patients" : "groups", count);
        for (int part = 0; part < count && plan_.problems.empty(); ++part)
            splitAround(parts[part], std::format("test fold {}", part + 1));
    }

    void splitAround(const Patients& test, const std::string& testName) {
        const auto splits =
            splitsAround(patients_, test, request_.foldCount, request_.settings.seed);
        const auto filled = std::ranges::count_if(
            splits, [](const Split& split) { return !split.validation.empty(); });
        if (filled < request_.foldCount)
            return refuse("Outside {} there are too few {} for {} folds: {}. Use fewer folds.",
                          testName, request_.groupColumn.empty() ? "patients" : "groups",
                          request_.foldCount, filled);

        std::set<std::string> unvalidated;
        for (const Split& split : splits | std::views::take(plan_.networksPerTestSet)) {
            if (const auto [name, count] = rarestClass(split.training); count == 0)
                return refuse("Class \"{}\" has too few patients outside {}: a network would have "
                              "none to learn from.",
                              name, testName);
            if (const auto [name, count] = rarestClass(split.validation); count == 0)
                unvalidated.insert(name);
            plan_.splits.push_back(split);
        }
        for (const std::string& name : unvalidated)
            plan_.notes.push_back(std::format(
                "A validation set beside {} has no patient of class \"{}\".", testName, name));
        const auto [name, count] = rarestClass(test);
        if (count == 0)
            plan_.notes.push_back(std::format(
                "Class \"{}\" is missing from {}, which gives it no AUC.", name, testName));
        else if (count < steadyTestCount && request_.foldColumn.empty() && request_.testFolds == 0)
            plan_.notes.push_back(std::format(
                "The test set has only {} of class \"{}\", so its figures will be rough.", count,
                name));
    }

    const Project& project_;
    const TrainingRequest& request_;
    TrainingPlan plan_;
    std::vector<const Case*> cases_;
    std::vector<SplitPatient> patients_;
};

void forEachField(auto& request, const auto& visit) {
    visit("modelName", request.modelName);
    visit("settings", request.settings);
    visit("foldColumn", request.foldColumn);
    visit("groupColumn", request.groupColumn);
    visit("foldCount", request.foldCount);
    visit("networksPerTestSet", request.networksPerTestSet);
    visit("testFolds", request.testFolds);
}

} // namespace

void to_json(nlohmann::json& json, const TrainingRequest& request) {
    forEachField(request, [&](const char* name, const auto& value) { json[name] = value; });
}

void from_json(const nlohmann::json& json, TrainingRequest& request) {
    request = {};
    forEachField(request, [&](const char* name, auto& value) { value = json.value(name, value); });
}

int TrainingPlan::testSetCount() const {
    return splits.empty() ? 0 : static_cast<int>(splits.size()) / networksPerTestSet;
}

Patients TrainingPlan::learntPatients() const {
    std::set<std::size_t> learnt;
    for (const Split& split : splits)
        learnt.insert(split.training.begin(), split.training.end());
    return {learnt.begin(), learnt.end()};
}

void TrainingPlan::leaveOut(std::size_t patient) {
    const std::string id = caseIds[patient];
    const int label = labels[patient];
    --classCounts[label];
    caseIds.erase(caseIds.begin() + patient);
    labels.erase(labels.begin() + patient);
    bool isWhole = true;
    for (Split& split : splits) {
        for (Patients* side : {&split.training, &split.validation, &split.test}) {
            std::erase(*side, patient);
            for (std::size_t& other : *side)
                other -= other > patient ? 1 : 0;
            isWhole = isWhole && !side->empty();
        }
        isWhole = isWhole && std::ranges::contains(split.training, label,
                                                   [&](std::size_t i) { return labels[i]; });
    }
    if (!isWhole)
        problems.push_back(std::format("Without case {}, too few are left for a fold. Remove the "
                                       "labels of such cases, so that the folds are drawn anew.",
                                       id));
}

void TrainingPlan::requireNoProblems() const {
    if (!problems.empty())
        throw Error("{}", joined(problems, "\n"));
}

TrainingPlan planSplits(const Project& project, const TrainingRequest& request) {
    return Planner(project, request).plan();
}

TrainingPlan planTraining(const Project& project, const TrainingRequest& request) {
    TrainingPlan plan = planSplits(project, request);
    try {
        if (std::filesystem::exists(modelPath(project, request.modelName)))
            throw Error("There is already a model named \"{}\". Choose another name.",
                        request.modelName);
    } catch (const Error& error) {
        plan.problems.emplace_back(error.what());
        plan.splits.clear();
    }
    return plan;
}

std::vector<std::string> columnNames(const Project& project) {
    std::set<std::string> names;
    for (const Case& entry : project.cases)
        for (const auto& [name, value] : entry.columns)
            names.insert(name);
    return {names.begin(), names.end()};
}

std::string listBriefly(const std::vector<std::string>& names) {
    constexpr std::size_t shown = 8;
    const std::string list = joined(names | std::views::take(shown));
    return names.size() > shown ? std::format("{} and {} more", list, names.size() - shown) : list;
}

} // namespace stainscope
