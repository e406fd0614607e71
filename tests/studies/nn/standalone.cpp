// Usage: standalone VECTORS_FOLDER [DEVICE]
// Checks the parity vectors on a device, and times the model there. It needs only LibTorch. Last it
// times the encoders against timm, for which $STAINSCOPE_PEER_PYTHON, or else python, must have
// timm.

#include "tests/bench/nn/typical_case.h"
#include "tests/core/nn/encoder_parity.h"
#include "tests/core/nn/parity.h"
#include "tests/support/cosine.h"

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <random>

using namespace stainscope;
namespace fs = std::filesystem;

namespace {

bool checkModel(const fs::path& vectors, const nn::Device& device) {
    bool agrees = true;
    for (const auto* name : {"four-stains", "three-classes"}) {
        const nn::Parity parity((vectors / name).string(), device);
        const auto& [tensor, error] = *std::ranges::max_element(
            parity.errors, {}, [](const auto& comparison) { return comparison.second; });
        std::cerr << std::format(
            "{} on {}: the worst of {} tensors is {}, at {:.2g} of the tolerance\n", name,
            device.name, parity.errors.size(), tensor, error);
        agrees = agrees && error <= 1;
    }
    return agrees;
}

bool checkEncoders(const fs::path& vectors, const nn::Device& device) {
    bool agrees = true;
    for (const fs::path& folder : fs::directory_iterator(vectors / "encoders")) {
        for (const auto precision : {nn::Precision::Float32, nn::Precision::Float16}) {
            const double error = nn::encoderError(folder, device, precision);
            std::cerr << std::format("{} in {} on {}: {:.2g} of the tolerance\n",
                                     folder.filename().string(), nn::nameOf(precision), device.name,
                                     error);
            agrees = agrees && error <= 1;
        }
    }
    return agrees;
}

void timeModel(const nn::Device& device) {
    const nn::TypicalCase typical(device);
    for (const auto& [name, cost] : {std::pair{"explain", typical.explain()},
                                     {"what-if-model", typical.whatIf()},
                                     {"train-step", typical.trainStep()}})
        test::printMeasurement(name, cost.seconds, {}, {{"peak_gb", cost.peakGigabytes}});
}

/// Removed with the object.
struct WorkFolder {
    WorkFolder() { fs::create_directory(path); }
    WorkFolder(const WorkFolder&) = delete;
    ~WorkFolder() { fs::remove_all(path); }

    fs::path path =
        fs::temp_directory_path() / std::format("stainscope-{}", std::random_device()());
};

/// From pixels in main memory to features there.
bool timeEncoder(const fs::path& peers, const std::string& architecture, const nn::Device& device) {
    const int distinct = device.id == "cpu" ? 2 : 128;
    const int patches = device.id == "cpu" ? 2 : 2048;
    const WorkFolder folder;
    const std::vector<std::uint8_t> pixels = nn::patternedPatches(distinct);
    std::ofstream(folder.path / "pixels", std::ios::binary)
        .write(reinterpret_cast<const char*>(pixels.data()), std::ssize(pixels));
    const std::string command =
        std::format(R"("${{STAINSCOPE_PEER_PYTHON:-python}}" "{}" {} {} {} "{}")",
                    (peers / "encode_pixels.py").string(), architecture, device.id, patches,
                    folder.path.string());
    // NOLINTNEXTLINE(bugprone-command-processor): there is no QProcess here.
    if (std::system(command.c_str()) != 0)
        throw std::runtime_error("The peer failed. It needs a Python with timm.");
    const auto peer = nlohmann::json::parse(std::ifstream(folder.path / "peer.json"));

    const auto encoder = nn::loadPretrainedEncoder(nn::weightFileIn(folder.path),
                                                   nn::readRecipe(folder.path), device);
    const double cosine = test::leastCosine(
        encoder->encode(pixels), peer["features"].get<std::vector<float>>(), encoder->width());
    const auto read = [&](int patch, std::span<std::uint8_t> to) {
        std::copy_n(&pixels[patch % distinct * to.size()], to.size(), to.begin());
    };
    const double seconds = test::secondsFor([&] {
        for (int left = patches; left > 0;)
            left -= std::ssize(encoder->encode(std::min(left, encoder->batchSize()), read)) /
                    encoder->width();
    });
    test::printMeasurement("encode-" + architecture, seconds, peer["seconds"].get<double>(),
                           {{"patches_per_second", patches / seconds},
                            {"precision", nn::nameOf(encoder->precision())},
                            {"least_cosine", cosine}});
    return cosine >= 0.999;
}

} // namespace

int main(int argc, char** argv) try {
    if (argc < 2)
        throw std::runtime_error("Usage: standalone VECTORS_FOLDER [DEVICE]");
    const fs::path vectors = argv[1];
    const nn::Device device = nn::chooseDevice(argc > 2 ? argv[2] : "auto");
    bool agrees = checkModel(vectors, device);
    agrees &= checkEncoders(vectors, device);
    timeModel(device);
    for (const auto* architecture : {"vit_small_patch16_224", "resnet50", "vit_large_patch16_224"})
        agrees &= timeEncoder(vectors / "../bench/peers", architecture, device);
    return agrees ? 0 : 1;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
