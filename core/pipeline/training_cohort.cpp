#include "core/pipeline/training_cohort.h"

#include "core/base/error.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"
#include "core/pipeline/empty_case.h"
#include "core/pipeline/nucleus_bags.h"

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
                             digestValues(slide.onGlass), digestValues(slide.inCase)) +
                 (slide.pixels.empty() ? "" : digestValues(slide.pixels));
    return digest(parts);
}

/// Gives each case as it first was, so that a run learns from the data that its key stands for.
class SteadyCases {
public:
    SteadyCases(const Project& project, const Runtime& runtime, const nn::Settings& settings)
        : project_(project), embedder_(project, runtime) {
        if (nn::usesNuclei(settings.architecture))
            nuclei_ = settings.nuclei;
    }

    EmbeddedCase load(const std::string& id, const Progress& progress = {}) try {
        CaseSlides opened = openCase(project_, id);
        const auto [known, isFirst] = firstSeen_.try_emplace(id);
        Seen& seen = known->second;
        if (isFirst)
            for (const CaseSlide& slide : opened.slides)
                seen.slides.push_back({.edits = slide.edits, .mpp = slide.mpp});
        if (!std::ranges::equal(opened.slides, seen.slides, {}, &CaseSlide::edits,
                                &CaseSlide::edits))
            undoEdits(opened, seen.slides);

        EmbeddedCase embedded = nuclei_ ? bagOfCase(project_, std::move(opened), *nuclei_, progress)
                                        : embedder_.embed(std::move(opened), progress);
        if (isFirst)
            seen.digest = digestFeatures(embedded.features);
        else if (seen.digest != digestFeatures(embedded.features))
            throw Error("Its files or nuclei changed during training. Undo that change to resume.");
        return embedded;
    } catch (const EmptyCase&) {
        throw;
    } catch (const Error& error) {
        throw Error(
            "Case {} cannot be used for training. {} To train without it, remove its label.", id,
            error.what());
    }

    [[nodiscard]] const std::string& digestOf(const std::string& id) const {
        return firstSeen_.at(id).digest;
    }

private:
    struct Seen {
        /// Only their edits and scales.
        std::vector<CaseSlide> slides;
        std::string digest;
    };

    /// The masks and alignments of the earlier edits are still in the cache.
    static void undoEdits(CaseSlides& opened, const std::vector<CaseSlide>& earlier) {
        for (auto [slide, before] : std::views::zip(opened.slides, earlier)) {
            if (!slide.slide)
                continue;
            slide.edits = before.edits;
            slide.mpp = before.mpp;
            slide.tissue = nullptr;
            slide.alignment = Alignment(slide.mpp.value_or(1));
            slide.aligned = false;
        }
    }

    Project project_;
    Embedder embedder_;
    std::optional<nn::NucleusSettings> nuclei_;
    std::map<std::string, Seen> firstSeen_;
};

/// Whether a slide that `holders` share only stands in for missing ones. Features do not show
/// that, so for them it takes three cases, which a slip is unlikely to give.
bool isBlank(const Project& project, const std::string& fingerprint,
             const std::set<std::string>& holders) {
    CaseSlides alone = openCase(project, *holders.begin());
    std::erase_if(alone.slides,
                  [&](const auto& slide) { return slide.fingerprint != fingerprint; });
    alone.slides.resize(1);
    if (!alone.slides.front().slide)
        return holders.size() > 2;
    const auto mask = prepareCase(project, std::move(alone)).slides.front().tissue;
    return mask->tissueShare(mask->area) == 0;
}

/// A slide that several patients hold could be both learnt and tested on, unless it is a blank.
void judgeSharedSlides(const Project& project, const std::vector<std::string>& caseIds,
                       CohortSurvey& survey) {
    std::map<std::string, std::set<std::string>> holders;
    for (std::size_t i = 0; i < caseIds.size(); ++i)
        for (const std::string& fingerprint : survey.fingerprints[i])
            holders[fingerprint].insert(caseIds[i]);

    std::set<std::string> problems;
    std::set<std::string> blankSlides;
    for (const auto& [fingerprint, ids] : holders) {
        if (ids.size() == 1)
            continue;
        if (isBlank(project, fingerprint, ids))
            blankSlides.insert(fingerprint);
        else
            problems.insert(std::format("Cases {} hold the same slide, which could then be both "
                                        "learnt and tested on. Leave it in only one of them.",
                                        listBriefly({ids.begin(), ids.end()})));
    }

    std::vector<std::string> withBlanks;
    for (std::size_t i = 0; i < caseIds.size(); ++i) {
        std::vector<std::string>& own = survey.fingerprints[i];
        const std::size_t blanks = std::erase_if(
            own, [&](const std::string& fingerprint) { return blankSlides.contains(fingerprint); });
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

/// Loads every case once, and takes out the empty ones. Returns by case the stains that it shows.
std::vector<std::set<std::string>> loadAll(SteadyCases& cases, TrainingCohort& cohort,
                                           const Progress& progress) {
    TrainingPlan& plan = cohort.plan;
    int& width = cohort.dataset.task.featureWidth;
    std::vector<std::set<std::string>> stains;
    const std::vector<std::string> ids = plan.caseIds;
    for (std::size_t done = 0; const std::string& id : ids)
        try {
            EmbeddedCase embedded = cases.load(id, progress.step(done++, ids.size()));
            if (!stains.empty() && embedded.features.width != width)
                throw Error("Case {} has {} features a patch, but case {} has {}.", id,
                            embedded.features.width, plan.caseIds.front(), width);
            width = embedded.features.width;
            stains.emplace_back();
            for (const nn::SlideFeatures& slide : embedded.features.slides)
                if (!slide.values.empty())
                    stains.back().insert(slide.stain);
            cohort.patches.push_back(std::move(embedded.patches));
        } catch (const EmptyCase& empty) {
            cohort.skipped.push_back(std::format("Case {} was skipped. {}", id, empty.what()));
            cohort.survey.fingerprints.erase(cohort.survey.fingerprints.begin() + stains.size());
            plan.leaveOut(stains.size());
            if (!plan.problems.empty()) {
                plan.problems.insert_range(plan.problems.begin(),
                                           cohort.skipped | std::views::take(maxProblemsListed));
                plan.requireNoProblems();
            }
        }
    return stains;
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
    judgeSharedSlides(project, caseIds, survey);
    if (const std::size_t count = survey.problems.size(); count > maxProblemsListed) {
        survey.problems.resize(maxProblemsListed);
        survey.problems.push_back(std::format("There are {} such problems in all.", count));
    }
    return survey;
}

TrainingCohort gatherCohort(const Project& project, TrainingPlan plan, const Runtime& runtime,
                            const Progress& progress, const nn::Settings& settings) {
    plan.requireNoProblems();
    constexpr double surveyed = 0.005;
    CohortSurvey survey = surveyCohort(project, plan.caseIds, progress.slice(0, surveyed));
    plan.problems = survey.problems;
    plan.requireNoProblems();

    // Cases that were prepared have mostly been embedded too, and take no time.
    const double embedded = 2 * surveyed + 0.6 * static_cast<double>(survey.unpreparedCases) /
                                               static_cast<double>(plan.caseIds.size());
    TrainingCohort cohort{.plan = std::move(plan),
                          .survey = std::move(survey),
                          .remaining = progress.slice(embedded, 1)};
    const auto cases = std::make_shared<SteadyCases>(project, runtime, settings);
    const auto stainsOfCase = loadAll(*cases, cohort, progress.slice(surveyed, embedded));

    const TrainingPlan& kept = cohort.plan;
    std::map<std::string, int> patientsOfStain;
    for (const std::size_t patient : kept.learntPatients())
        for (const std::string& stain : stainsOfCase[patient])
            ++patientsOfStain[stain];
    // A "stain" that one patient alone has may be their accession number, and models get shared.
    for (const auto& [stain, patients] : patientsOfStain)
        if (patients > 1 || isCommonStain(stain))
            cohort.dataset.task.stains.push_back(stain);
    cohort.dataset.task.classes = kept.classes;
    cohort.dataset.labels = kept.labels;
    cohort.dataset.load = [cases, ids = kept.caseIds](std::size_t index) {
        return cases->load(ids[index]).features;
    };

    nlohmann::json identity = {kept.classes, kept.labels, kept.networksPerTestSet};
    for (const std::string& id : kept.caseIds)
        identity.push_back(cases->digestOf(id));
    for (const Split& split : kept.splits)
        identity.push_back({split.training, split.validation, split.test});
    cohort.key = digest(identity.dump());
    return cohort;
}

std::string cohortKind(const nn::Settings& settings) {
    const nn::NucleusSettings& nuclei = settings.nuclei;
    return nn::usesNuclei(settings.architecture)
               ? std::format("{} {} {}", nuclei.side, nuclei.mpp, nuclei.maxPerCase)
               : "patches";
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
