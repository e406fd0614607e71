#include "core/cohort/feature_files.h"
#include "core/io/files.h"
#include "tests/support/checks.h"

#include <highfive/highfive.hpp>

#include <limits>

namespace stainscope {

class FeatureFilesTest : public QObject {
    Q_OBJECT

    using Rows = std::vector<std::vector<double>>;

    test::ScratchFolder folder_;
    const std::filesystem::path path_ = folder_ / "slide.h5";
    const Rows features_ = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, {10, 11, 12}};
    const Rows coords_ = {{100, 50}, {612, 50}, {100, 562}, {700, 50}};

    HighFive::File create() const { return HighFive::File(path_, HighFive::File::Truncate); }

    HighFive::File clam(const Rows& features, const Rows& coords) const {
        HighFive::File file = create();
        file.createDataSet("features", features);
        file.createDataSet("coords", coords);
        return file;
    }

    struct Float16 : HighFive::DataType {
        Float16() { _hid = H5Tcopy(H5T_IEEE_F16LE); }
    };

private Q_SLOTS:
    void clamPatchSizeComesFromTheSpacing() {
        clam(features_, coords_);
        const FeatureFile read = readFeatureFile(path_);
        QCOMPARE(read.width, 3);
        QCOMPARE(read.values[4], 5.F);
        QCOMPARE(read.grid.patch(2), (SlideRect{100, 562, 512, 512}));
        QVERIFY(!read.mpp && read.encoder.empty());
        QCOMPARE(describeFeatureFile(path_).grid.corners, read.grid.corners);
    }

    void clamPatchesOfACoarserLevelAreLarger() {
        {
            auto coords = clam(features_, coords_).getDataSet("coords");
            coords.createAttribute("patch_size", 256);
            coords.createAttribute("patch_level", 1);
            coords.createAttribute("downsample", std::vector{4.0, 4.0});
        }
        QCOMPARE(readFeatureFile(path_).grid.side, 1024.0);
    }

    void stampMicrometresBecomeTheSlidesPixels() {
        {
            HighFive::File file = create();
            file.createDataSet("feats", HighFive::DataSpace({4, 3}), Float16()).write(features_);
            file.createDataSet("coords", coords_);
            file.createAttribute("unit", std::string("um"));
            file.createAttribute("tile_size_um", 256.0);
            file.createAttribute("tile_size_px", 128);
            file.createAttribute("extractor", std::string("uni"));
        }
        const FeatureFile onSlide = readFeatureFile(path_, 0.25);
        QCOMPARE(onSlide.grid.patch(0), (SlideRect{400, 200, 1024, 1024}));
        QCOMPARE(onSlide.values.back(), 12.F);
        QCOMPARE(onSlide.encoder, "uni");
        const FeatureFile alone = readFeatureFile(path_);
        QCOMPARE(alone.grid.side * *alone.mpp, 256.0);
        QCOMPARE(alone.grid.corners[0].x * *alone.mpp, 100.0);
    }

    void oursAreWrittenInTridentsLayout() {
        const FeatureFile ours{2, {1, 2, 3, 4}, {448.9, {{0, 0}, {448.9, 0}}}, 0.2495, "builtin"};
        writeFeatureFile(path_, ours);
        const FeatureFile read = readFeatureFile(path_);
        QCOMPARE(read.values, ours.values);
        QCOMPARE(read.grid.corners[1], (SlidePoint{449, 0}));
        QCOMPARE(read.grid.side, 448.9);
        QCOMPARE(*read.mpp, 0.2495);
        QCOMPARE(read.encoder, "builtin");
        const auto coords = HighFive::File(path_).getDataSet("coords");
        QCOMPARE(coords.getAttribute("patch_size_level0").read<int>(), 449);
        QCOMPARE(coords.getAttribute("patch_size").read<int>(), 224);
    }

    void aSlideMayHaveNoPatches() {
        writeFeatureFile(path_, {.width = 8, .grid = {.side = 224}});
        const FeatureFile read = readFeatureFile(path_);
        QCOMPARE(read.width, 8);
        QVERIFY(read.values.empty() && read.grid.corners.empty());
    }

    void badFilesAreNamedWithTheCause() {
        VERIFY_ERROR(readFeatureFile(folder_ / "none.h5"), "none.h5: there is no such file");
        create().createDataSet("coords", coords_);
        VERIFY_ERROR(readFeatureFile(path_), "slide.h5: it holds only patch coordinates");
        clam(features_, {{0, 0}});
        VERIFY_ERROR(readFeatureFile(path_), "features for 4 patches but coordinates for 1");
        clam(features_, features_);
        VERIFY_ERROR(readFeatureFile(path_), "3 columns");
        clam({{1, 2}, {3, std::numeric_limits<double>::quiet_NaN()}}, {{0, 0}, {1, 1}});
        VERIFY_ERROR(readFeatureFile(path_), "patch 2 hold NaN");
        writeFile(path_, readFile(path_).substr(0, 1000));
        VERIFY_ERROR(readFeatureFile(path_), "truncated");
    }

    void sizesThatTheFileDoesNotHoldAreRefused() {
        const auto declare = [&](std::size_t rows) {
            HighFive::File file = create();
            file.createDataSet<float>("features", HighFive::DataSpace({rows, 1024}));
            file.createDataSet("coords", coords_);
        };
        declare(1'000'000'000);
        VERIFY_ERROR(readFeatureFile(path_), "past the limit");
        declare(900'000);
        VERIFY_ERROR(readFeatureFile(path_), "never written");
    }

    void linksToOtherFilesAreNotFollowed() {
        clam(features_, coords_);
        std::filesystem::rename(path_, folder_ / "other.h5");
        {
            HighFive::File file = create();
            file.createExternalLink("features", folder_ / "other.h5", "features");
            file.createDataSet("coords", coords_);
        }
        VERIFY_ERROR(readFeatureFile(path_), "links are not followed");
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::FeatureFilesTest)
#include "feature_files_test.moc"
