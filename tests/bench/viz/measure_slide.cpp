// Measuring on a slide at 20×, and drawing its stains apart.
//
//   measure_slide [SIDE_PIXELS]

#include "core/phantom/phantom.h"
#include "core/pipeline/measure/dab_measurement.h"
#include "core/pipeline/measure/focus_score.h"
#include "tests/support/folders.h"
#include "tests/support/measurement.h"
#include "viz/charts/paint_chart.h"
#include "viz/measure/attention_dab_chart.h"
#include "viz/measure/stain_view.h"
#include "viz/view/tile_sampler.h"

#include <QApplication>
#include <QElapsedTimer>
#include <QPainter>

#include <random>

using namespace stainscope;

namespace {

constexpr double mpp = 0.5;

CaseSlides largeCase(Project& project, const std::string& stain, int side) {
    const auto path = project.folder / (stain + ".tif");
    phantom::writeHugeSlide(path, stain, side, mpp);
    project.cases.push_back({.id = stain, .slides = {{.stain = stain, .path = path}}});
    return prepareCase(project, openCase(project, stain));
}

void timeDab(const Project& project, const CaseSlides& slides, double side) {
    const auto disc = [&](double width) {
        return Annotation{.slide = slides.slides[0].fingerprint,
                          .roi =
                              Roi::inBox(Roi::Kind::Ellipse,
                                         {(side - width) / 2, (side - width) / 2, width, width})};
    };
    const auto time = [&](const char* name, const Annotation* region) {
        DabFigures figures;
        QElapsedTimer clock;
        clock.start();
        double untilAreas = 0;
        const double seconds = test::secondsFor([&] {
            figures = measureDab(project, slides, region, {},
                                 [&](const auto&) { untilAreas = clock.nsecsElapsed() / 1e9; })[0]
                          .at(defaultDabThreshold);
        });
        test::printMeasurement(
            name, seconds, {},
            {{"area_seconds", untilAreas}, {"mm2", figures.tissueArea}, {"cells", figures.cells}});
    };
    const Annotation small = disc(1000 / mpp);
    const Annotation large = disc(0.8 * side);
    time("dab-small-region", &small);
    time("dab-all-tissue", nullptr);
    time("dab-all-tissue-again", nullptr);
    time("dab-large-region-afterwards", &large);
}

void timeFoci(const Project& project, const CaseSlides& slides) {
    GlandSurvey survey;
    AnnotationChange proposal;
    const double proposing = test::secondsFor([&] {
        survey = surveyGland(project, slides.slides[0]);
        proposal = proposeFoci(slides, {}, survey);
    });
    FocusScore score;
    const double scoring =
        test::secondsFor([&] { score = scoreFoci(slides, proposal.put, &survey); });
    test::printMeasurement("focus-proposal", proposing, {}, {{"mm2", score.glandArea}});
    test::printMeasurement("focus-score-update", scoring, {}, {{"foci", score.focusCount}});
}

/// A full-HD pane whose tiles are at hand.
void timeFrames(const CaseSlides& slides, double side) {
    const PixelMesh mesh({1920, 1080}, PixelMesh::largestBlock, 1, [&](QPointF pixel) {
        return SlidePoint{side / 3 + pixel.x(), side / 3 + pixel.y()};
    });
    VisibleTiles tiles(
        std::make_shared<TileSource>(slides.slides[0].slide, std::make_shared<TileCache>(64 << 20)),
        mesh);
    tiles.loadMissing({});
    const auto time = [](const char* name, const auto& draw) {
        constexpr int frames = 20;
        const double seconds = test::secondsFor([&] {
            for (int frame = 0; frame < frames; ++frame)
                (void)draw();
        });
        test::printMeasurement(name, seconds / frames);
    };
    time("frame-own-colours", [&] { return sampleTiles(tiles, mesh, ~0U); });
    for (const auto& [name, kind] : {std::pair{"frame-one-dye", StainView::Kind::EosinOrDab},
                                     {"frame-dab-positive", StainView::Kind::DabPositive}}) {
        const StainView view(kind, slides, separateStains(slides));
        time(name, [&] { return view.render(slides.slides[0], 0, tiles, mesh); });
    }
}

/// What each step of a threshold's slider costs with three large stains.
void timePlot(const Project& project, const CaseSlides& slides) {
    Analysis analysis{.patches = {{layPatches(*slides.slides[0].tissue, patchPixels, 0.3)}}};
    std::mt19937 random(1);
    for (std::size_t node = 0; node < analysis.patches.nodeCount(); ++node)
        analysis.explanation.attention.push_back(std::uniform_real_distribution<float>()(random));
    std::vector<AttentionAndDab> stains;
    test::printMeasurement("dab-of-patches", test::secondsFor([&] {
                               stains.assign(
                                   3, compareAttentionWithDab(project, slides, analysis).at(0));
                           }));

    QImage image(320, 340, QImage::Format_RGB32);
    QPainter painter(&image);
    const auto plot = [&] { paintChart(painter, image.rect(), attentionDabChart(stains, {})); };
    plot();
    test::printMeasurement("attention-dab-plot", test::secondsFor(plot), {},
                           {{"points", 3 * stains[0].nodes.size()}});
}

} // namespace

int main(int argc, char** argv) {
    const int side = argc > 1 ? std::stoi(argv[1]) : 20'000;
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const test::ScratchFolder folder;
    Project project{.folder = folder.path()};
    const CaseSlides dab = largeCase(project, "CD3", side);
    timeFrames(dab, side);
    timePlot(project, dab);
    timeDab(project, dab, side);
    timeFoci(project, largeCase(project, "H&E", side));
}
