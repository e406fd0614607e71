// How close the proposed number of foci comes to the planted one.
//
//   focus_count FIRST_SEED CASES [FOLDER]
//
// Even seeds have foci. FOLDER keeps the slides and their nuclei.

#include "core/stats/summary.h"
#include "tests/support/focus_trial.h"
#include "tests/support/folders.h"

#include <array>
#include <iostream>
#include <string>

using namespace stainscope;

namespace {

phantom::CaseSpec specOf(std::uint64_t seed) {
    const std::array<phantom::CaseSpec, 5> kinds{{
        {.sideMicrons = 1200, .mpp = 0.5},
        {.sideMicrons = 3000, .mpp = 0.5},
        {.sideMicrons = 2000, .mpp = 1},
        {.sideMicrons = 3000, .mpp = 1, .looseFragment = true},
        {.sideMicrons = 1200, .mpp = 0.25},
    }};
    phantom::CaseSpec spec = kinds[seed % kinds.size()];
    spec.seed = seed;
    spec.positive = seed % 2 == 0;
    return spec;
}

struct Tally {
    int cases = 0;
    int exact = 0;
    int withinOne = 0;
    int planted = 0;
    int proposed = 0;
    int found = 0;

    void add(const test::FocusTrial& trial) {
        ++cases;
        exact += trial.miss() == 0;
        withinOne += std::abs(trial.miss()) <= 1;
        planted += trial.planted;
        proposed += trial.proposed.focusCount;
        found += trial.found;
    }

    void print(const char* name) const {
        std::cout << std::format("{}: {} cases, {} within one, {} exact; {} foci planted, {} of "
                                 "them found, {} proposed\n",
                                 name, cases, withinOne, exact, planted, found, proposed);
    }
};

} // namespace

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "Usage: focus_count FIRST_SEED CASES [FOLDER]\n";
        return EXIT_FAILURE;
    }
    const std::uint64_t first = std::stoull(argv[1]);
    std::array<Tally, 2> byClass;
    std::vector<double> areaRatios;
    for (std::uint64_t seed = first; seed < first + std::stoull(argv[2]); ++seed) {
        const test::ScratchFolder scratch;
        const phantom::CaseSpec spec = specOf(seed);
        const auto trial = test::tryFocusProposal(spec, argc > 3 ? argv[3] : scratch.path());
        byClass[spec.positive].add(trial);
        areaRatios.push_back(trial.proposed.glandArea / trial.glandArea);
        std::cout << std::format("seed {}, {} µm at {} µm/px: {} planted, {} proposed, {:.2f} of "
                                 "{:.2f} mm²\n",
                                 seed, spec.sideMicrons, spec.mpp, trial.planted,
                                 trial.proposed.focusCount, trial.proposed.glandArea,
                                 trial.glandArea)
                  << std::flush;
    }
    byClass[1].print("With foci");
    byClass[0].print("Without");
    const SampleSummary area = summarise(areaRatios);
    std::cout << std::format("Proposed gland over true: mean {:.3f}, SD {:.3f}\n", area.mean,
                             area.sd);
}
