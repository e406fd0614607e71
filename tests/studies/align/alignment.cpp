// The figures of docs/alignment.md. Arguments choose among: sections, turned, fragments, phantom,
// loose, unrelated. A number sets the phantom's first seed.

#include "tests/core/align/trials.h"
#include "tests/support/measurement.h"

#include <map>
#include <print>

using namespace stainscope;
using namespace stainscope::test;

namespace {

struct Outcome {
    Alignment alignment;
    double seconds = 0;

    Outcome(const Specimen& reference, const Specimen& moving) {
        seconds = secondsFor([&] { alignment = alignSections(reference, moving); });
    }

    [[nodiscard]] std::string summary() const {
        return std::format("estimate {:5.1f} µm  {:.2f} s{}", alignment.errorMicrons(), seconds,
                           alignment.doubt().empty() ? "" : "  doubtful");
    }
};

double diagonalOf(const Specimen& specimen) {
    return std::hypot(specimen.slide->info().bounds.width, specimen.slide->info().bounds.height);
}

void sections(int) {
    double meanPercent = 0;
    for (const SerialPair& pair : serialPairs()) {
        const Specimen reference(pair.slide("HE"), SerialPair::mpp);
        const Outcome outcome(reference, Specimen(pair.slide(pair.stain), SerialPair::mpp));
        const double error = pair.medianError(outcome.alignment, reference.mpp);
        meanPercent += 100 * error / diagonalOf(reference) / 4;
        std::println("{:6} {:6} median {:.2f} px (best affine {})  {}", pair.block, pair.stain,
                     error, pair.bestAffinePixels, outcome.summary());
    }
    std::println("mean {:.3f}% of the diagonal", meanPercent);
}

/// With no scale stated.
void turned(int) {
    const ScratchFolder folder;
    for (const auto& [degrees, mirrored, scale] : {std::tuple{37.0, false, 1.0},
                                                   {90, true, 1},
                                                   {143, true, 1},
                                                   {180, false, 1},
                                                   {251, false, 1},
                                                   {308, true, 1},
                                                   {71, true, 0.5},
                                                   {200, false, 1.4}}) {
        std::print("{:3}° {:8} × {:3}:", degrees, mirrored ? "mirrored" : "", scale);
        double meanPercent = 0;
        for (const SerialPair& pair : serialPairs()) {
            const Specimen reference(pair.slide("HE"));
            const auto turn = saveTurned(Specimen(pair.slide(pair.stain)), degrees, mirrored, scale,
                                         folder / "turned.jpg");
            const Outcome outcome(reference, Specimen(folder / "turned.jpg"));
            const double error = pair.medianError(outcome.alignment, reference.mpp, turn);
            meanPercent += 100 * error / diagonalOf(reference) / 4;
            std::print("  {:.2f} px{} {:.2f} s", error,
                       outcome.alignment.doubt().empty() ? "" : "?", outcome.seconds);
        }
        std::println("  mean {:.3f}%", meanPercent);
    }
}

void fragments(int) {
    for (int first = 1; first <= 5; ++first)
        for (int second = first + 1; second <= 5; ++second) {
            const Specimen reference(fragmentsSlide(first), fragmentsMpp);
            const Specimen moving(fragmentsSlide(second), fragmentsMpp);
            const Outcome outcome(reference, moving);
            std::println("{} and {}  Dice {:.3f}  {}", first, second,
                         tissueOverlap(outcome.alignment, reference, moving), outcome.summary());
        }
}

void phantoms(int firstSeed, bool loose) {
    const ScratchFolder folder;
    for (int seed = firstSeed; seed < firstSeed + 8; ++seed) {
        const phantom::CaseTruth truth =
            phantom::writeCase({.seed = static_cast<std::uint64_t>(seed),
                                .positive = seed % 2 == 0,
                                .sideMicrons = loose && seed % 4 < 2 ? 3000.0 : 1200.0,
                                .mpp = 2,
                                .looseFragment = loose},
                               folder.path(), "case");
        const Specimen reference(truth.sections.front().path);
        for (const phantom::SectionTruth& section : truth.sections | std::views::drop(1)) {
            const Specimen moving(section.path);
            const Outcome outcome(reference, moving);
            const std::vector<double> errors = errorsOnPhantom(outcome.alignment, moving, section);
            std::println("seed {} {:5}  median {:5.1f}  95% {:5.1f}  worst {:5.1f} µm  {}", seed,
                         section.stain, quantileOf(errors, 0.5), quantileOf(errors, 0.95),
                         quantileOf(errors, 1), outcome.summary());
        }
    }
}

void unrelated(int firstSeed) {
    const ScratchFolder folder;
    std::vector<Specimen> specimens;
    for (int seed = firstSeed; seed < firstSeed + 5; ++seed)
        specimens.emplace_back(phantom::writeCase({.seed = static_cast<std::uint64_t>(seed),
                                                   .stains = {"H&E"},
                                                   .mpp = 2,
                                                   .looseFragment = seed % 3 == 0},
                                                  folder.path(), std::to_string(seed))
                                   .sections.front()
                                   .path);
    for (const char* name :
         {"serial-sections/slides/lung3_HE.jpg", "serial-sections/slides/lesion_HE.jpg",
          "fragments/block_IHC2.png", "slides/cmu-1-small-region.svs", "slides/1065626.svs"})
        specimens.emplace_back(dataFolder() / name);
    int pairs = 0;
    int doubted = 0;
    double slowest = 0;
    for (std::size_t first = 0; first < specimens.size(); ++first)
        for (std::size_t second = first + 1; second < specimens.size(); ++second, ++pairs) {
            const Outcome outcome(specimens[first], specimens[second]);
            doubted += !outcome.alignment.doubt().empty();
            if (outcome.alignment.doubt().empty())
                std::println("{} and {} pass as related",
                             specimens[first].slide->info().path.stem().string(),
                             specimens[second].slide->info().path.stem().string());
            slowest = std::max(slowest, outcome.seconds);
        }
    std::println("{} of {} unrelated pairs are doubtful; slowest {:.2f} s", doubted, pairs,
                 slowest);
}

} // namespace

int main(int argc, char** argv) {
    const std::map<std::string, void (*)(int)> parts{
        {"sections", sections},
        {"turned", turned},
        {"fragments", fragments},
        {"phantom", [](int seed) { phantoms(seed, false); }},
        {"loose", [](int seed) { phantoms(seed, true); }},
        {"unrelated", unrelated}};
    int firstSeed = 7000;
    std::set<std::string> chosen;
    for (const std::string argument : std::span(argv + 1, argc - 1)) {
        if (parts.contains(argument))
            chosen.insert(argument);
        else
            firstSeed = std::stoi(argument);
    }
    for (const auto& [name, run] : parts)
        if (chosen.empty() || chosen.contains(name)) {
            std::println("== {}", name);
            run(firstSeed);
        }
}
