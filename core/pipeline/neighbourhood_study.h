#pragma once

#include "core/cohort/pseudonyms.h"
#include "core/pipeline/comparison.h"
#include "core/pipeline/nucleus_roc.h"

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// How much context helps: one model, trained with neighbourhoods of several sizes. The size is
// K-MIL's J, which does not count the nucleus itself, or for a model of patches its k.
namespace stainscope {

constexpr std::size_t maxStudySizes = 16;

/// Those whose graph has a size to vary.
std::vector<nn::Choice> sweepableArchitectures();

/// "J" or "k".
std::string sizeSymbol(const nn::Settings& settings);
int neighbourhoodSize(const nn::Settings& settings);
/// As parseSizes() reads them.
std::string usualSizes(const std::string& architecture);

/// Whole numbers between commas or spaces: sorted, and each once. Throws an Error for anything
/// else, for none, and for more than maxStudySizes.
std::vector<int> parseSizes(std::string_view text);

/// One for each size. Throws an Error for a model without neighbours, or a size out of range.
std::vector<Contender> sweepContenders(const std::string& architecture, const std::string& preset,
                                       SettingChoices choices, const std::vector<int>& sizes);

/// In the project's order.
std::vector<std::string> testCasesOf(const TrainingPlan& plan);

struct NeighbourhoodStudy {
    struct Row {
        ComparisonRow run;
        /// Empty unless some test image has labelled nuclei both of the class and of others.
        std::optional<NucleusRoc> nuclei;
    };

    /// By rising size.
    std::vector<Row> rows;
    /// Those that were tested on, and so have attention maps.
    std::vector<std::string> testCases;
    /// The one to show first. It is chosen by its labels, never by how well the models did on it.
    std::string exampleCase;
    /// The classes of the cohort's imported nuclei, and the one that attention is held against.
    std::vector<std::string> nucleusClasses;
    std::string nucleusClass;
    bool synthetic = false;

    [[nodiscard]] bool hasNucleusRoc() const;
};

/// Trains and tests as compareModels() does, with which it shares finished runs. An empty
/// `nucleusClass` stands for the one whose presence in an image best follows the image's label.
/// `onRow` gets the study so far.
NeighbourhoodStudy
studyNeighbourhoods(const Project& project, const TrainingPlan& plan,
                    const std::vector<Contender>& contenders, const std::string& nucleusClass,
                    const Runtime& runtime, const Progress& progress = {},
                    const std::function<void(const NeighbourhoodStudy&)>& onRow = {});

/// The same study, with attention held against another class. Trains nothing.
NeighbourhoodStudy withNucleusClass(const Project& project, NeighbourhoodStudy study,
                                    const std::string& nucleusClass, const Progress& progress = {});

/// One minus the accuracy, or minus a difference in accuracy if `whole` is 0.
Estimate errorOf(const Estimate& accuracy, double whole = 1);

/// For reading, for analysis, and the points of the nuclei's ROC curves.
ResultTable studySummary(const NeighbourhoodStudy& study);
ResultTable studyDetails(const NeighbourhoodStudy& study);
ResultTable studyCurves(const NeighbourhoodStudy& study);
/// Sentences that say what the figures are. They name no case.
std::string describeStudy(const NeighbourhoodStudy& study);
/// Why any rows are missing, and which cases were left out.
std::vector<std::string> studyNotes(const NeighbourhoodStudy& study);

/// One test case as each of a study's models saw it.
struct StudyMaps {
    struct Map {
        std::string title;
        CasePatches patches;
        std::vector<float> values;
    };

    CaseSlides slides;
    std::vector<Map> attention;
    /// The labelled nuclei, with 1 for those of the study's class. Empty without both kinds.
    std::optional<Map> truth;
    bool ofNuclei = false;
    bool synthetic = false;
};

/// Throws an Error if there is no map of the case.
StudyMaps loadStudyMaps(const Project& project, const NeighbourhoodStudy& study,
                        const std::string& caseId, const Progress& progress = {});

/// Fit to draw or tabulate for export.
NeighbourhoodStudy anonymised(NeighbourhoodStudy study, const Anonymiser& anonymiser);
StudyMaps anonymised(StudyMaps maps, const Anonymiser& anonymiser);

} // namespace stainscope
