#include "core/io/files.h"
#include "core/nn/encoders/catalogue.h"
#include "core/nn/encoders/int16/layers.h"
#include "core/nn/encoders/pretrained.h"
#include "core/nn/encoders/torch/torch_encoder.h"
#include "core/nn/weights/state_dict.h"
#include "tests/bench/nn/random_vit.h"
#include "tests/core/nn/encoder_parity.h"
#include "tests/support/checks.h"
#include "tests/support/cosine.h"

#include <hwy/targets.h>

#include <functional>
#include <limits>
#include <ranges>

namespace stainscope::nn {
namespace {

/// Those that this processor has, of the instruction sets for which kernels are built.
const std::vector<std::int64_t> kernelTargets = hwy::SupportedAndGeneratedTargets();

/// Made by tests/vectors/make_encoders.py.
std::filesystem::path vectors(const std::string& name) {
    return test::sourceFolder() / "tests/vectors/encoders" / name;
}

/// A GPU with room for `fitting` patches, whose one feature is a patch's first byte.
Backbone crampedBackbone(const int& fitting, std::vector<std::int64_t>& batches) {
    return [&](const at::Tensor& pixels) {
        batches.push_back(pixels.size(0));
        TORCH_CHECK_WITH(OutOfMemoryError, pixels.size(0) <= fitting, "CUDA out of memory.");
        return pixels.flatten(1).narrow(1, 0, 1).to(at::kFloat);
    };
}

} // namespace

class PretrainedTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;

    void loadAltered(const std::function<void(std::map<std::string, at::Tensor>&)>& alter) {
        StateDict state = readStateDict(weightFileIn(vectors("kaiko-s")));
        alter(state.tensors);
        writeFile(folder_ / "altered.safetensors", toSafetensors(state));
        loadPretrainedEncoder(folder_ / "altered.safetensors", {.heads = 2}, {});
    }

    Recipe recipeOf(const std::string& config) {
        writeFile(folder_ / "config.json", config);
        return readRecipe(folder_.path());
    }

private Q_SLOTS:
    void cleanup() { hwy::SetSupportedTargetsForTest(0); }

    void matchesItsLibrary_data() {
        QTest::addColumn<QString>("name");
        for (const auto& entry : std::filesystem::directory_iterator(vectors("")))
            QTest::newRow(entry.path().filename().string().c_str())
                << toQString(entry.path().filename());
    }

    void matchesItsLibrary() {
        const auto folder = vectors(QTest::currentDataTag());
        for (const Device& device : availableDevices())
            for (const auto precision : {Precision::Float32, Precision::Float16})
                QCOMPARE_LE(encoderError(folder, device, precision), 1);
        for (const std::int64_t target : kernelTargets) {
            hwy::SetSupportedTargetsForTest(target);
            QCOMPARE_LE(encoderError(folder, {}, Precision::Int16), 1);
        }
    }

    /// The vectors are narrower than one tile of a product.
    void wideLayersAgreeOnEveryInstructionSet() {
        writeRandomVit(folder_ / "wide.safetensors", 192, 2);
        const auto featuresIn = [&](Precision precision) {
            return loadPretrainedEncoder(folder_ / "wide.safetensors", {}, {}, precision)
                ->encode(patternedPatches(2));
        };
        for (const std::int64_t target : kernelTargets) {
            hwy::SetSupportedTargetsForTest(target);
            QCOMPARE_GT(test::leastCosine(featuresIn(Precision::Int16),
                                          featuresIn(Precision::Float32), 192),
                        0.999999);
        }
    }

    void int16FeaturesDependOnNeitherBatchNorThreads() {
        for (const auto* name : {"virchow2", "hf-resnet"}) {
            const auto encoder = loadPretrainedEncoder(weightFileIn(vectors(name)),
                                                       recipeOfVectors(vectors(name)), {});
            QCOMPARE(encoder->precision(), Precision::Int16);
            const auto pixels = patternedPatches(5);
            setThreadCount(3);
            const std::vector<float> together = encoder->encode(pixels);
            setThreadCount(1);
            const auto alone = encoder->encode(std::span(pixels).last(encoderPatchBytes));
            QVERIFY(std::ranges::equal(alone, std::span(together).last(alone.size())));
        }
    }

    /// Equal rows give the largest dot product, and a lone value the largest element.
    void noProductOverflows() {
        constexpr int inputs = 8192;
        const at::Tensor rows = at::cat({at::full({1, inputs}, 1e6), at::full({1, inputs}, -1e-6),
                                         -at::eye(1, inputs), at::zeros({1, inputs})});
        int16::RoundedBuffer buffer;
        const int16::Rounded rounded = buffer.shaped(4, inputs);
        int16::roundRows(int16::floatsOf(rows), rounded);
        const at::Tensor found = at::empty({4, int16::panelColumns});
        int16::multiply(rounded, int16::pack({rows, at::zeros({4})}), int16::floatsOf(found));
        QVERIFY(at::allclose(found.narrow(1, 0, 4), rows.mm(rows.t()), 1e-3, 0));
    }

    void groupedConvolutionsStayInFloat32() {
        StateDict state = readStateDict(weightFileIn(vectors("resnet50-clam")));
        at::Tensor& kernel = state.tensors.at("layer1.0.conv2.weight");
        kernel = kernel.narrow(1, 0, 2).contiguous();
        writeStateDict(folder_ / "grouped.safetensors", state);
        const auto encoder = loadPretrainedEncoder(folder_ / "grouped.safetensors", {}, {});
        QCOMPARE(encoder->precision(), Precision::Float32);
    }

    void shrinksTheBatchWhenMemoryRunsOut() {
        int fitting = 3;
        std::vector<std::int64_t> batches;
        const auto encoder =
            makeTorchEncoder(crampedBackbone(fitting, batches), at::kCPU, Precision::Float16);
        const auto numbered = [](int patch, std::span<std::uint8_t> to) { to[0] = patch; };
        batches.clear();
        QCOMPARE(encoder->encode(11, numbered),
                 std::vector<float>(std::from_range, std::views::iota(0, 11)));
        QCOMPARE(batches, (std::vector<std::int64_t>{8, 4, 2, 2, 2, 2, 2, 1}));
        QCOMPARE(encoder->batchSize(), 2);
        fitting = 0;
        VERIFY_ERROR(encoder->encode(2, numbered), "even one patch");
    }

    void everyStatedRecipeHasVectors() {
        for (const CatalogueEntry& entry : encoderCatalogue())
            QCOMPARE(exists(vectors(std::string(entry.name))), entry.recipe.has_value());
    }

    void refusesWeightsOfAnotherShape() {
        VERIFY_ERROR(loadAltered([](auto& t) { t["norm_pre.weight"] = at::ones({8}); }),
                     "norm_pre.weight has no place");
        VERIFY_ERROR(loadAltered([](auto& t) { t.erase("blocks.1.mlp.fc2.bias"); }),
                     "no tensor blocks.1.mlp.fc2.bias");
        VERIFY_ERROR(loadAltered([](auto& t) { t.erase("blocks.1.attn.qkv.weight"); }),
                     "altered.safetensors");
        VERIFY_ERROR(loadAltered([](auto& t) { t["blocks.0.mlp.fc1.weight"] = at::ones({32, 5}); }),
                     "altered.safetensors");
        VERIFY_ERROR(loadAltered([](auto& t) { t["blocks.0.mlp.fc1.bias"] = at::ones({3}); }),
                     "altered.safetensors");
        VERIFY_ERROR(loadAltered([](auto& t) {
                         t["norm.bias"] = at::full({8}, std::numeric_limits<float>::quiet_NaN());
                     }),
                     "not numbers");
        VERIFY_ERROR(loadAltered([](auto& t) { t["blocks.0.mlp.fc2.weight"] = at::ones({8, 7}); }),
                     "do not fit together");
        VERIFY_ERROR(loadAltered([](auto& t) { t["pos_embed"] = at::ones({1, 200, 8}); }),
                     "square image");
        VERIFY_ERROR(
            loadAltered([](auto& t) { t["patch_embed.proj.weight"] = at::ones({8, 3, 1, 1}); }),
            "squares of 4 to 224");
        VERIFY_ERROR(loadPretrainedEncoder(weightFileIn(vectors("kaiko-s")), {.heads = 3}, {}),
                     "3 heads");
        VERIFY_ERROR(loadPretrainedEncoder(weightFileIn(vectors("kaiko-s")), {}, {}),
                     "number of heads");
    }

    void refusesOtherArithmetic() {
        VERIFY_ERROR(recipeOf(R"({"model_type": "bert"})"), "\"bert\"");
        VERIFY_ERROR(recipeOf(R"({"model_type": "vit", "hidden_act": "relu"})"), "hidden_act");
        VERIFY_ERROR(recipeOf(R"({"architecture": "resnet50d"})"), "resnet50d");
        VERIFY_ERROR(recipeOf(R"({"architecture": "resnet18", "model_args": {"act_layer": "x"}})"),
                     "act_layer");
        VERIFY_ERROR(recipeOf(R"({"model_type": )"), "damaged");
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::PretrainedTest)
#include "pretrained_test.moc"
