#include "core/io/files.h"
#include "core/nn/encoders/catalogue.h"
#include "core/nn/encoders/pretrained.h"
#include "core/nn/weights/state_dict.h"
#include "tests/support/checks.h"

#include <nlohmann/json.hpp>

#include <functional>
#include <limits>

namespace stainscope::nn {
namespace {

/// Made by tests/vectors/make_encoders.py.
std::filesystem::path vectors(const std::string& name) {
    return test::sourceFolder() / "tests/vectors/encoders" / name;
}

std::vector<std::uint8_t> twoPatches() {
    std::vector<std::uint8_t> pixels;
    for (int n = 0; n < 2; ++n)
        for (int y = 0; y < encoderPixels; ++y)
            for (int x = 0; x < encoderPixels; ++x)
                for (int c = 0; c < 3; ++c)
                    pixels.push_back((x * x / (40 + 50 * n) + y * (c + 1) + x * y / 90) % 256);
    return pixels;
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
    void matchesItsLibrary_data() {
        QTest::addColumn<QString>("name");
        for (const auto& entry : std::filesystem::directory_iterator(vectors("")))
            QTest::newRow(entry.path().filename().string().c_str())
                << toQString(entry.path().filename());
    }

    void matchesItsLibrary() {
        const auto name = std::string(QTest::currentDataTag());
        Recipe recipe;
        if (const auto* entry = findInCatalogue(name)) {
            recipe = entry->recipe.value();
            recipe.heads = 2;
        } else {
            recipe = readRecipe(vectors(name));
        }
        const std::vector<float> expected = readJson(vectors(name) / "expected.json");
        for (const Device& device : availableDevices()) {
            const auto encoder = loadPretrainedEncoder(weightFileIn(vectors(name)), recipe, device);
            QCOMPARE(2 * encoder->width(), std::ssize(expected));
            const at::Tensor error =
                at::tensor(encoder->encode(twoPatches())) - at::tensor(expected);
            // A GPU may convolve in TF32, and enlarged pixels may round the other way.
            const bool exact = device.id == "cpu" && recipe.enlargeTo == 0;
            QCOMPARE_LE(error.abs().max().item<float>(),
                        (exact ? 2e-5 : 2e-3) * at::tensor(expected).abs().max().item<float>());
        }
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
