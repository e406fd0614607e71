// Usage: standalone VECTORS_FOLDER [DEVICE]
// Checks the parity vectors on a device, and times the model there. It needs only LibTorch.

#include "tests/bench/nn/typical_case.h"
#include "tests/core/nn/parity.h"

using namespace stainscope;

int main(int argc, char** argv) try {
    if (argc < 2)
        throw std::runtime_error("Usage: standalone VECTORS_FOLDER [DEVICE]");
    const nn::Device device = nn::chooseDevice(argc > 2 ? argv[2] : "auto");
    for (const auto* name : {"four-stains", "three-classes"}) {
        const nn::Parity parity(std::format("{}/{}", argv[1], name), device);
        const auto& [tensor, error] = *std::ranges::max_element(
            parity.errors, {}, [](const auto& comparison) { return comparison.second; });
        std::cerr << std::format(
            "{} on {}: the worst of {} tensors is {}, at {:.2g} of the tolerance\n", name,
            device.name, parity.errors.size(), tensor, error);
        if (error > 1)
            return 1;
    }
    const nn::TypicalCase typical(device);
    for (const auto& [name, cost] : {std::pair{"explain", typical.explain()},
                                     {"what-if-model", typical.whatIf()},
                                     {"train-step", typical.trainStep()}})
        test::printMeasurement(name, cost.seconds, {}, {{"peak_gb", cost.peakGigabytes}});
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
