// What the focus score takes for lymphocytes, against the classed nuclei of the colon set.
//
//   lymphocytes tuning | held-out
//
// The odd or the even images. Needs STAINSCOPE_TEST_DATA.

#include "core/pipeline/measure/cell_map.h"
#include "core/pipeline/measure/gland_survey.h"
#include "tests/core/tissue/nucleus_trials.h"

#include <iostream>

using namespace stainscope;

namespace {

constexpr double mpp = 0.55;
constexpr double matchPixels = 6;

struct ClassedNucleus {
    SlidePoint centre;
    bool isInflammatory = false;
};

struct Tally {
    int inflammatory = 0;
    int others = 0;
    int inflammatoryPicked = 0;
    int othersPicked = 0;

    void add(const ClassedNucleus& nucleus, const std::vector<SlidePoint>& picked) {
        const bool isPicked = std::ranges::any_of(
            picked, [&](SlidePoint one) { return distance(one, nucleus.centre) <= matchPixels; });
        ++(nucleus.isInflammatory ? inflammatory : others);
        (nucleus.isInflammatory ? inflammatoryPicked : othersPicked) += isPicked;
    }
};

void describeFoci(const std::string& image, const SlideRect& area,
                  const std::vector<SlidePoint>& picked, const std::vector<ClassedNucleus>& truth) {
    CellMap map(area, mpp);
    for (const SlidePoint centre : picked)
        map.add(centre);
    std::string foci;
    for (const Roi& aggregate : map.aggregates()) {
        const auto count =
            std::ranges::count_if(picked, [&](SlidePoint one) { return aggregate.contains(one); });
        Tally within;
        for (const ClassedNucleus& nucleus : truth)
            if (aggregate.contains(nucleus.centre))
                within.add(nucleus, picked);
        if (count >= leastLymphocytes)
            foci += std::format("; a focus of {}, classed as {} inflammatory and {} others", count,
                                within.inflammatory, within.others);
    }
    const auto inflammatory = std::ranges::count_if(truth, &ClassedNucleus::isInflammatory);
    if (!foci.empty() || inflammatory >= 200)
        std::cout << std::format("{}: {} inflammatory, {} picked{}\n", image, inflammatory,
                                 picked.size(), foci);
}

} // namespace

int main(int argc, char** argv) {
    std::map<std::string, std::vector<ClassedNucleus>> truth;
    for (const auto& row : readTable(test::dataFolder() / "colon/nuclei.csv").rows)
        truth[row[0]].push_back({{std::stod(row[1]), std::stod(row[2])}, row[3] == "inflammatory"});

    Tally all;
    for (int number = argc > 1 && argv[1] == std::string("tuning") ? 1 : 2; number <= 100;
         number += 2) {
        const std::string name = std::format("img{}", number);
        const auto slide = openSlide(test::dataFolder() / "colon/images" / (name + ".png"));
        LymphocytePicker picker;
        for (const Nucleus& nucleus :
             test::nucleiOnTissue(*slide, mpp, Staining::HaematoxylinEosin))
            picker.offer(nucleus);
        const std::vector<SlidePoint> picked = picker.picked();
        for (const ClassedNucleus& nucleus : truth[name])
            all.add(nucleus, picked);
        describeFoci(name, slide->info().bounds, picked, truth[name]);
    }
    std::cout << std::format("Picked: {} of {} inflammatory nuclei, and {} of {} others\n",
                             all.inflammatoryPicked, all.inflammatory, all.othersPicked,
                             all.others);
}
