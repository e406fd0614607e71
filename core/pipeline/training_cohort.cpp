#include "core/pipeline/training_cohort.h"

#include "core/base/error.h"
#include "core/io/files.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>
#include <map>
#include <memory>
#include <ranges>
#include <set>

namespace stainscope {
namespace {

constexpr std::size_t maxProblemsListed = 10;

template <class Value>
std::string digestValues(const std::vector<Value>& values) {
    return digest({reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)});
}

std::string digestFeatures(const nn::CaseFeatures& features) {
    std::string parts = std::format("{} {}", features.width, features.patchMicrons);
    for (const nn::SlideFeatures& slide : features.slides)
        parts += std::format(" {} {} {} {}", slide.stain, digestValues(slide.values),
                             digestValues(slide.onGlass), digestValues(slide.inCase));
    return digest(parts);
}

nn::CaseFeatures embedCase(Embedder& embedder, const std::string& caseId,
                           const Progress& progress) {
    try {
        return embedder.embed(caseId, progress).features;
    } catch (const Error& error) {
        throw Error("Case {} cannot be used for training. {}", caseId, error.what());
    }
}

/// A slide that two patients hold is a mistake, and could be both learnt and tested on. One that
/// turns up more often is a blank that stands in for missing slides, and is nobody's own.
void judgeSharedSlides(const std::vector<std::string>& caseIds, CohortSurvey& survey) {
    std::map<std::string, std::vector<std::string>> holders;
    for (std::size_t i = 0; i < caseIds.size(); ++i)
        for (const std::string& fingerprint : survey.fingerprints[i])
            holders[fingerprint].push_back(caseIds[i]);

    std::set<std::string> problems;
    std::vector<std::string> withBlanks;
    for (std::size_t i = 0; i < caseIds.size(); ++i) {
        std::vector<std::string>& own = survey.fingerprints[i];
        const std::size_t blanks = std::erase_if(own, [&](const std::string& fingerprint) {
            const auto& ids = holders[fingerprint];
            if (ids.size() == 2 && ids.front() != ids.back())
                problems.insert(std::format(
                    "Cases {} and {} hold the same slide, which could then be both learnt and "
                    "tested on. Remove it from one of them.",
                    ids.front(), ids.back()));
            return ids.size() > 2 && ids.front() != ids.back();
        });
        if (blanks > 0 && own.empty())
            problems.insert(std::format(
                "Other cases hold every slide of case {}. Remove it, or its label.", caseIds[i]));
        else if (blanks > 0)
            withBlanks.push_back(caseIds[i]);
    }
    survey.problems.insert(survey.problems.end(), problems.begin(), problems.end());
    if (!withBlanks.empty())
        survey.notes.push_back(std::format(
            "Cases {} hold identical slides. These are taken for blanks that stand in for missing "
            "ones; if they show tissue, remove them.",
            listBriefly(withBlanks)));
}

} // namespace

CohortSurvey surveyCohort(const Project& project, const std::vector<std::string>& caseIds,
                          const Progress& progress) {
    CohortSurvey survey;
    for (std::size_t i = 0; i < caseIds.size(); ++i) {
        const std::string& id = caseIds[i];
        progress.step(i, caseIds.size()).report(0, "Checking the slides");
        const CaseSlides opened = openCase(project, id);
        survey.unpreparedCases += opened.isPrepared() ? 0 : 1;
        auto& fingerprints = survey.fingerprints.emplace_back();
        for (const CaseSlide& slide : opened.slides) {
            if (!slide.problem.empty()) {
                survey.problems.push_back(std::format("Case {}: {}", id, slide.problem));
                continue;
            }
            if (slide.slide && !slide.mpp)
                survey.problems.push_back(std::format("Case {}: {} states no µm/px.", id,
                                                      slide.entry.path.filename().string()));
            survey.synthetic = survey.synthetic || (slide.slide && slide.slide->info().synthetic);
            fingerprints.push_back(slide.fingerprint);
        }
    }
    judgeSharedSlides(caseIds, survey);
    if (const std::size_t count = survey.problems.size(); count > maxProblemsListed) {
        survey.problems.resize(maxProblemsListed);
        survey.problems.push_back(std::format("There are {} such problems in all.", count));
    }
    return survey;
}

TrainingCohort gatherCohort(const Project& project, TrainingPlan plan, const Runtime& runtime,
                            const Progress& progress) {
    plan.requireNoProblems();
    constexpr double surveyed = 0.005;
    CohortSurvey survey = surveyCohort(project, plan.caseIds, progress.slice(0, surveyed));
    plan.problems = survey.problems;
    plan.requireNoProblems();

    // Cases that were prepared have mostly been embedded too, and take no time.
    const std::size_t count = plan.caseIds.size();
    const double embedded = 2 * surveyed + 0.6 * static_cast<double>(survey.unpreparedCases) /
                                               static_cast<double>(count);
    const auto embedder = std::make_shared<Embedder>(project, runtime);
    const Patients learnt = plan.learntPatients();
    nn::Task task{.classes = plan.classes};
    std::set<std::string> stains;
    nlohmann::json identity = {plan.classes, plan.labels, plan.networksPerTestSet};
    for (std::size_t i = 0; i < count; ++i) {
        const nn::CaseFeatures features = embedCase(
            *embedder, plan.caseIds[i], progress.slice(surveyed, embedded).step(i, count));
        if (i > 0 && features.width != task.featureWidth)
            throw Error("Case {} has {} features a patch, but case {} has {}.", plan.caseIds[i],
                        features.width, plan.caseIds.front(), task.featureWidth);
        task.featureWidth = features.width;
        for (const nn::SlideFeatures& slide : features.slides)
            if (std::ranges::binary_search(learnt, i) && !slide.values.empty())
                stains.insert(slide.stain);
        identity.push_back(digestFeatures(features));
    }
    task.stains.assign(stains.begin(), stains.end());
    for (const Split& split : plan.splits)
        identity.push_back({split.training, split.validation, split.test});

    nn::Dataset dataset{task, plan.labels, [embedder, ids = plan.caseIds](std::size_t index) {
                            return embedCase(*embedder, ids[index], {});
                        }};
    return {std::move(plan), std::move(survey), std::move(dataset), digest(identity.dump()),
            progress.slice(embedded, 1)};
}

std::vector<std::string> findMembers(const Project& project, const ModelCard& card,
                                     const Progress& progress) {
    const auto ids =
        project.cases | std::views::transform(&Case::id) | std::ranges::to<std::vector>();
    const CohortSurvey survey = surveyCohort(project, ids, progress);
    std::map<std::string, std::string> owners;
    for (std::size_t i = 0; i < ids.size(); ++i)
        for (const std::string& fingerprint : survey.fingerprints[i])
            owners.emplace(fingerprint, ids[i]);

    std::vector<std::string> found;
    for (const CohortMember& member : card.cohort) {
        const auto known = std::ranges::find_if(
            member.fingerprints, [&](const std::string& slide) { return owners.contains(slide); });
        found.push_back(known == member.fingerprints.end() ? "" : owners.at(*known));
    }
    return found;
}

} // namespace stainscope
