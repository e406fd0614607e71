#include "core/base/error.h"
#include "core/cohort/cache.h"
#include "core/io/files.h"
#include "core/pipeline/export_features.h"
#include "core/pipeline/patch_features.h"
#include "core/pipeline/slide_embedding.h"
#include "core/pipeline/slide_keys.h"
#include "tests/support/checks.h"
#include "tests/support/phantom_project.h"

namespace stainscope {
namespace {

namespace fs = std::filesystem;

class CountingEncoder : public nn::Encoder {
public:
    [[nodiscard]] int width() const override { return 1; }
    [[nodiscard]] int batchSize() const override { return 4; }
    [[nodiscard]] nn::Precision precision() const override { return claimed; }

    std::vector<float> encode(int patches, const PatchReader& read) override {
        std::vector<float> firstBytes;
        std::vector<std::uint8_t> pixels(nn::encoderPatchBytes);
        for (int patch = 0; patch < patches; ++patch) {
            read(patch, pixels);
            firstBytes.push_back(pixels[0]);
        }
        patchesSeen += firstBytes.size();
        return firstBytes;
    }

    nn::Precision claimed = nn::Precision::Float32;
    std::size_t patchesSeen = 0;
};

/// Its middle pixel cannot be read.
class DamagedSlide : public Slide {
public:
    explicit DamagedSlide(std::shared_ptr<const Slide> intact) : intact_(std::move(intact)) {}

    [[nodiscard]] const SlideInfo& info() const override { return intact_->info(); }
    [[nodiscard]] QImage read(int level, const QRect& area) const override {
        if (area.contains(info().levels[level].width / 2, info().levels[level].height / 2))
            throw Error("A tile is damaged.");
        return intact_->read(level, area);
    }

private:
    std::shared_ptr<const Slide> intact_;
};

} // namespace

class EmbedderTest : public QObject {
    Q_OBJECT

    [[nodiscard]] CaseSlide reference() const {
        return prepareCase(project_, openCase(project_, "p0")).slides.front();
    }

    /// A project whose only case is the phantom's H&E slide and `other`.
    [[nodiscard]] Project with(const fs::path& other) const {
        Project project = project_;
        project.cases[0].slides[1].path = other;
        return project;
    }

    test::ScratchFolder scratch_;
    Project project_ = test::phantomProject(scratch_.path(), 1);

private Q_SLOTS:
    void cleanup() {
        fs::remove_all(cacheFolder(project_) / "features");
        fs::remove_all(project_.folder / "edits");
    }

    void placesEveryPatchInTheCase() {
        const EmbeddedCase embedded = Embedder(project_, {}).embed("p0");
        QCOMPARE(embedded.warnings, std::vector<std::string>());
        QCOMPARE(embedded.features.patchMicrons, 112);
        for (const nn::SlideFeatures& slide : embedded.features.slides) {
            QCOMPARE_GT(slide.onGlass.size(), 10U);
            QCOMPARE(slide.inCase.size(), slide.onGlass.size());
            QCOMPARE(slide.values.size(), slide.onGlass.size() * embedded.features.width);
        }
        const auto [slide, patch] = embedded.patches.placeOf(embedded.patches.firstNode(1) + 2);
        QCOMPARE(std::pair(slide, patch), std::pair(1UZ, 2UZ));
        QVERIFY(openCase(project_, "p0").isPrepared());
    }

    void resumesAfterACancel() {
        CountingEncoder encoder;
        const auto source = [&]() -> nn::Encoder& { return encoder; };
        const std::stop_source stop;
        const auto stopSoon = [&](double, std::string_view) {
            if (encoder.patchesSeen > 0)
                stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, encodePatches(project_, reference(), source,
                                                          Progress(stopSoon, stop.get_token())));
        const PatchFeatures features = encodePatches(project_, reference(), source, {});
        QCOMPARE(encoder.patchesSeen, features.grid.corners.size());
    }

    void aDrawnRegionCostsOnlyItsNewPatches() {
        CountingEncoder encoder;
        const auto source = [&]() -> nn::Encoder& { return encoder; };
        const PatchFeatures before = encodePatches(project_, reference(), source, {});
        saveSlideEdits(project_, reference().fingerprint,
                       {.regions = {{{{0, 0}, {450, 0}, {450, 450}, {0, 450}}, true}}});
        const PatchFeatures after = encodePatches(project_, reference(), source, {});
        QCOMPARE_GT(after.grid.corners.size(), before.grid.corners.size());
        QCOMPARE(encoder.patchesSeen, after.grid.corners.size());
    }

    void anyPrecisionServesUnlessFloat32IsAskedFor() {
        CountingEncoder encoder;
        const auto encodedBy = [&](nn::Precision precision, const Project& project) {
            encoder.claimed = precision;
            encodePatches(project, reference(), [&]() -> nn::Encoder& { return encoder; }, {});
            return std::exchange(encoder.patchesSeen, 0);
        };
        const std::size_t patches = encodedBy(nn::Precision::Float16, project_);
        QCOMPARE_GT(patches, 10U);
        QCOMPARE(encodedBy(nn::Precision::Int16, project_), 0);

        Project exact = project_;
        exact.settings.onlyFloat32 = true;
        QCOMPARE(encodedBy(nn::Precision::Float32, exact), patches);
        // Under the name that float32 features have always had, and good for every machine.
        const fs::path entry = cacheFolder(exact) / "features" / featuresKey(exact, reference());
        QVERIFY(exists(entry) && fs::remove(entry.string() + "-float16"));
        QCOMPARE(encodedBy(nn::Precision::Int16, project_), 0);
    }

    void slidesEmbeddedAloneServeTheCase() {
        fs::remove_all(cacheFolder(project_));
        for (const SlideEntry& slide : project_.cases[0].slides) {
            QVERIFY(!isSlideEmbedded(project_, slide));
            embedSlide(project_, slide, {});
            QVERIFY(isSlideEmbedded(project_, slide));
        }
        QVERIFY(!exists(cacheFolder(project_) / "alignment"));
        std::vector<std::string> activities;
        Embedder(project_, {}).embed("p0", Progress([&](double, std::string_view activity) {
                                         if (!activity.empty())
                                             activities.emplace_back(activity);
                                     }));
        QCOMPARE(activities.front(), "Aligning CD20");
        QVERIFY(!activities.back().starts_with("Embedding"));

        fs::remove_all(cacheFolder(project_) / "features");
        QVERIFY(!isSlideEmbedded(project_, project_.cases[0].slides[0]));
        const SlideEntry gone{.stain = "H&E", .path = scratch_ / "gone.svs"};
        QVERIFY(!isSlideEmbedded(project_, gone));
        VERIFY_ERROR(embedSlide(project_, gone, {}), "gone.svs");
    }

    void damagedPatchesAreLeftOutUntilRepaired() {
        CountingEncoder encoder;
        const auto source = [&]() -> nn::Encoder& { return encoder; };
        CaseSlide slide = reference();
        slide.slide = std::make_shared<DamagedSlide>(slide.slide);
        const PatchFeatures some = encodePatches(project_, slide, source, {});
        QCOMPARE_GT(some.damagedPatches, 0U);
        QVERIFY(arePatchesEncoded(project_, slide));

        QVERIFY(!arePatchesEncoded(project_, reference()));
        encoder.patchesSeen = 0;
        QCOMPARE(encodePatches(project_, reference(), source, {}).damagedPatches, 0);
        QCOMPARE(encoder.patchesSeen, some.damagedPatches);
    }

    void anotherScaleGivesOtherPatches() {
        const auto side = [&] { return Embedder(project_, {}).embed("p0").patches.grids[0].side; };
        VERIFY_NEAR(side(), 56, 0.01);
        saveSlideEdits(project_, reference().fingerprint, {.mpp = 1.6});
        VERIFY_NEAR(side(), 70, 0.01);
    }

    void namesTheFileAndTheCause() {
        VERIFY_ERROR(Embedder(with(scratch_ / "gone.svs"), {}).embed("p0"), "gone.svs");

        QImage blank(400, 400, QImage::Format_RGB32);
        blank.fill(Qt::white);
        QVERIFY(blank.save(toQString(scratch_ / "blank.png")));
        Project project = with(scratch_ / "blank.png");
        VERIFY_ERROR(Embedder(project, {}).embed("p0"), "blank.png states no usable µm/px");

        project.settings.fallbackMpp = 2;
        QCOMPARE(Embedder(project, {}).embed("p0").warnings,
                 std::vector<std::string>{"No tissue was found on CD20, so it was left out."});

        project.cases[0].slides.erase(project.cases[0].slides.begin());
        VERIFY_ERROR(Embedder(project, {}).embed("p0"), "No tissue");
    }

    void exportedFeaturesImportWithOrWithoutSlides() {
        const EmbeddedCase original = Embedder(project_, {}).embed("p0");
        exportFeatures(project_, original, scratch_ / "h5", Anonymiser(project_, Naming::RealIds));
        for (const bool withSlides : {false, true}) {
            ProjectRequest request{.folder = scratch_ / "imported", .features = scratch_ / "h5"};
            if (withSlides)
                request.slides = {scratch_ / "slides"};
            const Project project = planProject(request).project;
            QCOMPARE(featureIdentity(project), featureIdentity(project_));
            VERIFY_NEAR(project.settings.patchMpp, 0.5, 0.005);

            const auto slides = Embedder(project, {}).embed("p0").features.slides;
            QCOMPARE(slides.size(), 2);
            QCOMPARE(slides[1].values, original.features.slides[1].values);
            QCOMPARE(slides[1].inCase.empty(), !withSlides);
        }
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::EmbedderTest)
#include "embedder_test.moc"
