#include "core/cohort/annotations/interchange.h"
#include "tests/support/checks.h"

#include <map>

namespace stainscope {

class AnnotationsRealDataTest : public QObject {
    Q_OBJECT

    std::map<std::string, std::vector<Annotation>> files_;

private Q_SLOTS:
    void initTestCase() {
        SKIP_WITHOUT_TEST_DATA();
        for (const char* maker : {"qupath", "asap"})
            for (const std::filesystem::path& file :
                 std::filesystem::directory_iterator(test::dataFolder() / "interchange" / maker))
                files_[file.stem().string()] = readAnnotationFile(file);
    }

    void everyFileImportsAndSurvivesARoundTrip() {
        QCOMPARE_GE(files_.size(), 6U);
        for (const auto& [name, annotations] : files_) {
            QVERIFY2(!annotations.empty(), name.c_str());
            QCOMPARE(parseAnnotations(toGeoJson(annotations), name), annotations);
        }
    }

    void quPathsObjectsKeepTheirMeaning() {
        const Annotation& named = files_["qupath05"].at(0);
        QCOMPARE(named.id, "6423a977-ffff-48db-affc-cd11632010f0");
        QCOMPARE(named.name, "UT");
        QCOMPARE(named.roi.parts[0].vertices[0], SlidePoint(8909, 6277));
        for (const char* name : {"test_cell_detections", "test_object_classification"}) {
            const Annotation& cell = files_[name].at(0);
            QCOMPARE(cell.role, Annotation::Role::Cell);
            QCOMPARE(cell.classification, AnnotationClass("Other", 0x008080));
            QVERIFY(cell.nucleus.hasArea() && !cell.nucleus.parts.empty());
        }
    }

    void asapsShapesKeepTheirKindAndGroup() {
        using enum Roi::Kind;
        std::vector<Roi::Kind> kinds;
        for (const Annotation& annotation : files_["asap1"])
            kinds.push_back(annotation.roi.kind);
        QCOMPARE(kinds, std::vector({Points, Rectangle, Polygon, Polygon, Line}));
        QCOMPARE(files_["asap1"][0].colour(), 0xf4fa58U);
        QCOMPARE(files_["CMU-1_classification"].size(), 5U);
        QCOMPARE(files_["CMU-1_classification"][4].classification,
                 AnnotationClass("benign", 0x64fe2e));
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::AnnotationsRealDataTest)
#include "annotations_real_data_test.moc"
