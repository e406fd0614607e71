// Times an explained verdict on ten and on eighty times the typical case. An argument replaces
// those with one case of so many patches a side.

#include "tests/bench/nn/typical_case.h"

#include <format>

using namespace stainscope;

int main(int argc, char** argv) {
    const auto typical = nn::TypicalCase({}).explain();
    for (const int side : argc > 1 ? std::vector{std::stoi(argv[1])} : std::vector{80, 224}) {
        const auto cost = nn::TypicalCase({}, side).explain();
        test::printMeasurement(
            std::format("explain-{}-patches", 4 * side * side), cost.seconds, {},
            {{"peak_gb", cost.peakGigabytes},
             {"times_typical_seconds", cost.seconds / typical.seconds},
             {"times_typical_peak", cost.peakGigabytes / typical.peakGigabytes}});
    }
}
