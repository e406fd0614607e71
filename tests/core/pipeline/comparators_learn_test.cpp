#include "core/base/auc.h"
#include "core/nn/encoders/builtin.h"
#include "core/nn/ensemble.h"
#include "core/nn/training/trainer.h"
#include "core/phantom/phantom.h"
#include "core/slide/slide.h"
#include "core/tissue/patch_grid.h"
#include "tests/support/checks.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stainscope {
namespace {

constexpr double mpp = 2;
constexpr double patchMicrons = 112;

nn::CaseFeatures embedPhantom(const phantom::CaseSpec& spec, const std::filesystem::path& folder) {
    const auto encoder = nn::makeBuiltinEncoder();
    nn::CaseFeatures features{encoder->width(), patchMicrons, {}};
    for (const auto& section : phantom::writeCase(spec, folder, "case").sections) {
        const auto slide = openSlide(section.path);
        const PatchGrid grid = layPatches(findTissue(*slide, mpp), patchMicrons / mpp, 0.3);
        nn::SlideFeatures& ofSlide = features.slides.emplace_back(section.stain);
        for (std::size_t i = 0; i < grid.corners.size(); ++i) {
            const QImage patch = readRgb(*slide, grid.patch(i), {patchPixels, patchPixels});
            const auto values = encoder->encode({patch.bits(), nn::encoderPatchBytes});
            const SlidePoint centre = grid.patch(i).centre();
            ofSlide.values.insert(ofSlide.values.end(), values.begin(), values.end());
            ofSlide.onGlass.emplace_back(centre.x * mpp, centre.y * mpp);
            ofSlide.inCase.push_back(section.toCase(centre));
        }
    }
    return features;
}

std::vector<std::size_t> numbers(std::size_t from, std::size_t to) {
    std::vector<std::size_t> list(to - from);
    std::ranges::iota(list, from);
    return list;
}

} // namespace

class ComparatorsLearnTest : public QObject {
    Q_OBJECT

    std::vector<nn::CaseFeatures> cases_;
    nn::Dataset dataset_;

private Q_SLOTS:
    void initTestCase() {
        nn::setThreadCount(1);
        const test::ScratchFolder folder;
        const std::vector<std::string> stains{"CD3", "CD20"};
        for (int i = 0; i < 52; ++i) {
            dataset_.labels.push_back(i % 2);
            cases_.push_back(embedPhantom({.seed = 900U + i,
                                           .positive = i % 2 == 1,
                                           .stains = stains,
                                           .sideMicrons = 600,
                                           .mpp = mpp},
                                          folder.path()));
        }
        dataset_.task = {cases_[0].width, {"scattered", "foci"}, stains};
        dataset_.load = [this](std::size_t index) { return cases_[index]; };
    }

    void learnsThePhantom_data() {
        QTest::addColumn<QString>("name");
        for (const auto* name : {"logistic", "abmil", "gated-abmil", "clam-sb", "transmil",
                                 "deepgraphconv", "patch-gcn", "gtp", "mustang"})
            QTest::newRow(name) << name;
    }

    void learnsThePhantom() {
        const std::string name = QTest::currentDataTag();
        nn::Settings settings = nn::presetSettings(name, "default");
        settings.maxEpochs = 20;
        const test::ScratchFolder work;
        nn::Trainer trainer(dataset_, settings, {}, work.path());
        const auto fold = trainer.train(0, {numbers(0, 28), numbers(28, 36)});
        nn::Ensemble model({trainer.settings(), dataset_.task, {fold.weights}}, {});

        std::vector<Outcome> outcomes;
        for (const std::size_t index : numbers(36, cases_.size()))
            outcomes.push_back(
                {dataset_.labels[index], model.predict(cases_[index]).probabilities});
        QCOMPARE_GE(auc(outcomes), 0.85);

        const Explanation explanation = model.explain(cases_.back());
        const std::size_t nodes = explanation.nodeStain.size();
        QCOMPARE(explanation.attention.size(), name == "logistic" ? 0 : nodes);
        QCOMPARE(std::ranges::count_if(explanation.contribution,
                                       [](float c) { return std::isfinite(c); }),
                 nodes);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::ComparatorsLearnTest)
#include "comparators_learn_test.moc"
