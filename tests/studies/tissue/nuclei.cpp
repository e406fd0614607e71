// Usage: nuclei tuning | held-out | ihc | draw OUT_FOLDER MPP (he | dab) SLIDE...
// `tuning` and `held-out` score the detector on the odd and the even images of the colon set, and
// `ihc` sets its share of positive cells beside that of the masks. They need STAINSCOPE_TEST_DATA.
// `draw` marks the nuclei on the middle of each slide, in red where they are DAB-positive.

#include "tests/core/tissue/nucleus_trials.h"
#include "tests/support/measurement.h"

#include <QPainter>

#include <numbers>
#include <span>

using namespace stainscope;

namespace {

void scoreColon(const std::string& half) {
    test::DetectionScore score;
    const double seconds =
        test::secondsFor([&] { score = test::scoreOnColon(half == "tuning" ? 1 : 2, 2); });
    test::printMeasurement("colon-" + half, seconds, {},
                           {{"f1", score.f1()},
                            {"precision", score.precision()},
                            {"recall", score.recall()},
                            {"centres", score.expected}});
}

void scoreIhc() {
    const auto print = [](const std::string& name, const auto& measure) {
        test::IhcScore score;
        const double seconds = test::secondsFor([&] { score = measure(); });
        test::printMeasurement("ihc-" + name, seconds, {},
                               {{"cells", score.found.all},
                                {"positive_share", score.found.share()},
                                {"positive_share_in_masks", score.foundInMasks.share()},
                                {"mask_cells", score.masks.all},
                                {"mask_positive_share", score.masks.share()}});
    };
    for (const char* tile : test::ihcTiles)
        print(tile, [&] { return test::scoreOnIhc(tile); });
    print("all", test::scoreOnAllIhc);
}

QImage marked(const Slide& slide, double mpp, const std::vector<Nucleus>& nuclei) {
    constexpr int side = 900;
    const SlideRect& bounds = slide.info().bounds;
    const double shown = std::min({bounds.width, bounds.height, 280 / mpp});
    const SlidePoint corner = bounds.centre() - SlidePoint{shown, shown} * 0.5;
    QImage picture = readRgb(slide, {corner.x, corner.y, shown, shown}, {side, side});
    QPainter painter(&picture);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Nucleus& nucleus : nuclei) {
        const auto [x, y] = (nucleus.centre - corner) * (side / shown);
        const double radius = std::sqrt(nucleus.area / std::numbers::pi) / mpp * side / shown;
        painter.setPen(QPen(nucleus.dabOfCell() >= defaultDabThreshold ? Qt::red : Qt::green, 1.5));
        painter.drawEllipse(QPointF(x, y), radius, radius);
    }
    return picture;
}

void draw(const std::filesystem::path& folder, double mpp, Staining staining,
          const std::filesystem::path& path) {
    const auto slide = openSlide(path);
    std::vector<Nucleus> nuclei;
    const double seconds =
        test::secondsFor([&] { nuclei = test::nucleiOnTissue(*slide, mpp, staining); });
    makeFolder(folder);
    marked(*slide, mpp, nuclei).save(toQString(folder / path.stem()) + ".png");
    test::printMeasurement(
        path.filename().string(), seconds, {},
        {{"nuclei", nuclei.size()}, {"positive", test::countCells(nuclei).positive}});
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    if (words.size() == 1 && (words[0] == "tuning" || words[0] == "held-out")) {
        scoreColon(words[0]);
    } else if (words.size() == 1 && words[0] == "ihc") {
        scoreIhc();
    } else if (words.size() > 4 && words[0] == "draw") {
        for (const std::string& path : std::span(words).subspan(4))
            draw(words[1], std::stod(words[2]),
                 words[3] == "he" ? Staining::HaematoxylinEosin : Staining::HaematoxylinDab, path);
    } else {
        std::cerr << "Usage: nuclei tuning | held-out | ihc | draw OUT_FOLDER MPP (he | dab) "
                     "SLIDE...\n";
        return 2;
    }
}
