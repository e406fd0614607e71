// Usage: faithfulness FOLDER FIRST_SEED foci|one-stain SETTINGS_JSON...
// Trains five folds on phantom cases, and measures on fresh ones whether the explanations point at
// what was planted. FOLDER keeps the slides and their features for another run.

#include "core/base/auc.h"
#include "core/io/files.h"
#include "core/nn/ensemble.h"
#include "core/nn/training/trainer.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/embedder.h"
#include "core/stats/splits.h"
#include "tests/studies/pipeline/settings_variant.h"
#include "tests/support/folders.h"

#include <QCoreApplication>

#include <ctime>
#include <iostream>
#include <numeric>
#include <random>
#include <ranges>

using namespace stainscope;

namespace {

constexpr std::size_t trainingCases = 40;
constexpr std::size_t testCases = 30;
constexpr int foldCount = 5;

struct Specimen {
    nn::CaseFeatures features;
    int label = 0;
    /// By node: whether its centre lies in a focus, on a stain that shows the foci.
    std::vector<bool> inFocus;
};

Specimen makeSpecimen(const std::filesystem::path& folder, const phantom::CaseSpec& spec) {
    const std::string id = std::format("case{}-{}", std::to_underlying(spec.signal), spec.seed);
    const auto truthFile = folder / (id + ".json");
    std::optional<phantom::CaseTruth> truth;
    if (!std::filesystem::exists(truthFile))
        truth = phantom::writeCase(spec, folder, id);

    nlohmann::json known = truth ? nlohmann::json() : readJson(truthFile);
    Case entry{.id = id};
    for (std::size_t slide = 0; slide < spec.stains.size(); ++slide) {
        if (truth)
            known["files"].push_back(truth->sections[slide].path.filename());
        entry.slides.push_back(
            {.stain = spec.stains[slide], .path = folder / known["files"][slide]});
    }
    const EmbeddedCase embedded = Embedder({folder, {.encoder = "builtin"}, {entry}}, {}).embed(id);
    if (truth) {
        for (std::size_t node = 0; node < embedded.patches.nodeCount(); ++node) {
            const auto [slide, patch] = embedded.patches.placeOf(node);
            const CasePoint centre =
                truth->sections[slide].toCase(embedded.patches.grids[slide].patch(patch).centre());
            const bool shows =
                spec.signal == phantom::Signal::Foci || spec.stains[slide] == spec.signalStain;
            known["inFocus"].push_back(shows && std::ranges::any_of(truth->foci, [&](auto focus) {
                                           return distance(centre, focus.centre) <
                                                  focus.radiusMicrons;
                                       }));
        }
        writeJson(truthFile, known);
    }
    return {embedded.features, spec.positive ? 1 : 0, known["inFocus"]};
}

nn::EnsembleWeights train(std::span<const Specimen> cohort, const nn::Settings& settings) {
    nn::Dataset dataset{
        .task = {cohort[0].features.width, {"diffuse", "foci"}, phantom::CaseSpec().stains},
        .load = [=](std::size_t index) { return cohort[index].features; }};
    std::vector<SplitPatient> patients;
    for (const Specimen& specimen : cohort) {
        dataset.labels.push_back(specimen.label);
        patients.push_back({specimen.label, patients.size()});
    }
    const test::ScratchFolder work;
    nn::Trainer trainer(dataset, settings, {}, work.path());
    nn::EnsembleWeights weights{trainer.settings(), dataset.task, {}};
    const std::clock_t start = std::clock();
    std::cout << "  epochs";
    for (const Split& split : splitsAround(patients, {}, foldCount, settings.seed)) {
        const auto fold = trainer.train(static_cast<int>(weights.folds.size()),
                                        {split.training, split.validation});
        weights.folds.push_back(fold.weights);
        std::cout << ' ' << fold.epochs.size();
    }
    std::cout << std::format(" in {} s of CPU\n", (std::clock() - start) / CLOCKS_PER_SEC);
    return weights;
}

nn::CaseFeatures without(const nn::CaseFeatures& features, const auto& isLeftOut) {
    nn::CaseFeatures rest{features.width, features.patchMicrons, {}};
    std::size_t node = 0;
    for (const nn::SlideFeatures& slide : features.slides) {
        nn::SlideFeatures& kept = rest.slides.emplace_back(slide.stain);
        for (std::size_t patch = 0; patch < slide.onGlass.size(); ++patch) {
            if (isLeftOut(node++))
                continue;
            const auto row =
                std::span(slide.values).subspan(patch * features.width, features.width);
            kept.values.insert(kept.values.end(), row.begin(), row.end());
            kept.onGlass.push_back(slide.onGlass[patch]);
            if (!slide.inCase.empty())
                kept.inCase.push_back(slide.inCase[patch]);
        }
    }
    return rest;
}

/// Dropped patches rank last.
std::vector<float> ranked(std::vector<float> map) {
    std::ranges::replace_if(map, [](float value) { return std::isnan(value); }, -1e9F);
    return map;
}

/// Means by name.
struct Figures {
    std::map<std::string, std::vector<double>> values;

    void add(const std::string& name, double value) {
        if (!std::isnan(value))
            values[name].push_back(value);
    }
};

void measureMap(Figures& figures, const std::string& name, const std::vector<float>& map,
                const Specimen& specimen, nn::Ensemble& model, float probability) {
    std::vector<Scored> patches;
    for (const auto& [score, inFocus] : std::views::zip(map, specimen.inFocus))
        patches.push_back({score, inFocus});
    figures.add("AUROC in foci: " + name, areaUnderRoc(sweepThresholds(patches)));

    std::vector<float> falling = map;
    std::ranges::sort(falling, std::greater());
    const auto rest = without(
        specimen.features, [&](std::size_t node) { return map[node] > falling[map.size() / 10]; });
    figures.add("fall without the top tenth: " + name,
                probability - model.predict(rest).probabilities[1]);
}

void measureStains(Figures& figures, const Explanation& explanation, const Specimen& specimen,
                   nn::Ensemble& model) {
    std::vector<double> falls;
    std::vector<double> attention;
    for (std::int32_t stain = 0; stain < std::ssize(explanation.stains); ++stain) {
        const auto rest = without(specimen.features, [&](std::size_t node) {
            return explanation.nodeStain[node] == stain;
        });
        falls.push_back(explanation.probabilities[1] - model.predict(rest).probabilities[1]);
        attention.push_back(0);
        for (const LayerExplanation& layer : explanation.layers)
            if (const float perShare = layer.stainAttentionPerShare[stain]; !std::isnan(perShare))
                attention.back() += perShare / static_cast<double>(explanation.layers.size());
        figures.add("fall without " + explanation.stains[stain], falls.back());
        figures.add("attention per share of " + explanation.stains[stain], attention.back());
    }
    const auto signalLeads = [&](const std::vector<double>& byStain) {
        return explanation.stains[std::ranges::max_element(byStain) - byStain.begin()] ==
               phantom::CaseSpec().signalStain;
    };
    figures.add("signal stain matters most, share of cases", signalLeads(falls));
    figures.add("signal stain has most attention, share of cases", signalLeads(attention));
}

void measure(std::span<const Specimen> fresh, nn::Ensemble& model, phantom::Signal signal) {
    Figures figures;
    std::vector<Outcome> outcomes;
    std::mt19937 random(1);
    for (const Specimen& specimen : fresh) {
        const Explanation explanation = model.explain(specimen.features);
        outcomes.push_back({specimen.label, explanation.probabilities});
        if (specimen.label == 0)
            continue;
        const float probability = explanation.probabilities[1];
        std::vector<float> noise(specimen.inFocus.size());
        std::ranges::generate(noise, [&] { return static_cast<float>(random()); });
        measureMap(figures, "attention", ranked(explanation.attention), specimen, model,
                   probability);
        measureMap(figures, "contribution", explanation.contribution, specimen, model, probability);
        measureMap(figures, "random", noise, specimen, model, probability);
        if (signal == phantom::Signal::OneStain)
            measureStains(figures, explanation, specimen, model);
        figures.add("probability of a positive case", probability);
        figures.add("patches", static_cast<double>(noise.size()));
        figures.add("patches in foci",
                    static_cast<double>(std::ranges::count(specimen.inFocus, true)));
    }
    figures.add("AUC of the verdict", auc(outcomes));
    for (const auto& [name, values] : figures.values)
        std::cout << std::format("  {:<50}{:8.3f}\n", name,
                                 std::reduce(values.begin(), values.end()) /
                                     static_cast<double>(values.size()));
}

} // namespace

int main(int argc, char** argv) try {
    const QCoreApplication application(argc, argv);
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    if (arguments.size() < 3)
        throw std::runtime_error(
            "Usage: faithfulness FOLDER FIRST_SEED foci|one-stain SETTINGS_JSON...");
    nn::setThreadCount(1);
    const auto signal = arguments[2] == "foci" ? phantom::Signal::Foci : phantom::Signal::OneStain;
    const auto folder = std::filesystem::absolute(arguments[0]);
    std::filesystem::create_directories(folder);
    std::vector<Specimen> cohort;
    for (std::size_t index = 0; index < trainingCases + testCases; ++index)
        cohort.push_back(makeSpecimen(folder, {.seed = std::stoull(arguments[1]) + index,
                                               .positive = index % 2 == 1,
                                               .signal = signal}));

    for (const std::string& variant : arguments | std::views::drop(3)) {
        std::cout << variant << '\n';
        nn::Ensemble model(
            train(std::span(cohort).first(trainingCases), test::settingsVariant(variant)), {});
        measure(std::span(cohort).last(testCases), model, signal);
        std::cout << std::flush;
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
