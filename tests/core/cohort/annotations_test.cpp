#include "core/align/alignment.h"
#include "core/cohort/annotations/annotation_store.h"
#include "core/cohort/annotations/interchange.h"
#include "core/cohort/annotations/untangle.h"
#include "core/io/files.h"
#include "tests/support/checks.h"

#include <QProcess>
#include <nlohmann/json.hpp>

#include <format>
#include <iostream>
#include <numbers>
#include <random>
#include <ranges>
#include <thread>

namespace stainscope {
namespace {

namespace fs = std::filesystem;
using enum Roi::Kind;

Annotation dot(const std::string& name, double x = 1) {
    return {.slide = "slide", .roi = Roi::of(Points, {{x, 2}}), .name = name};
}

std::vector<Annotation> parse(std::string_view text) {
    return parseAnnotations(text, "theirs.geojson");
}

Annotation parseOne(std::string_view properties, std::string_view more = R"("id": "x")") {
    return parse(std::format(R"({{"type": "Feature", {}, "properties": {},
        "geometry": {{"type": "Point", "coordinates": [1, 2]}}}})",
                             more, properties))
        .at(0);
}

std::string asap(std::string_view type, std::string_view coordinates) {
    return std::format(R"(<ASAP_Annotations><Annotations>
        <Annotation Name="a &lt;b&gt;" Type="{}" PartOfGroup="tumour" Color="#F4FA58">
        <Coordinates>{}</Coordinates></Annotation></Annotations>
        <AnnotationGroups><Group Name="tumour" Color="#102030"/></AnnotationGroups>
        </ASAP_Annotations>)",
                       type, coordinates);
}

std::string repeated(std::string_view text, int count) {
    return std::views::repeat(text, count) | std::views::join | std::ranges::to<std::string>();
}

std::vector<Annotation> oneOfEachKind(std::uint32_t seed) {
    std::mt19937 random(seed);
    const auto vertices = [&](int count) {
        std::uniform_real_distribution<double> place(-10, 200'000);
        Roi::Vertices made(count);
        std::ranges::generate(made, [&] { return SlidePoint{place(random), place(random)}; });
        return made;
    };
    const Roi::Vertices turnedBox{{3, 0}, {7, 3}, {4, 7}, {0, 4}};
    std::vector<Annotation> all;
    for (const Roi& roi : {Roi::inBox(Rectangle, {1.5, 2, 30, 40}), Roi::of(Rectangle, turnedBox),
                           Roi::inBox(Ellipse, {1, 2, 30, 40}), Roi::of(Ellipse, turnedBox),
                           Roi::inBox(Polygon, {1, 2, 30, 40}), Roi::of(Polygon, vertices(3)),
                           Roi{Polygon, {{vertices(9), {vertices(3), vertices(5)}}, {vertices(4)}}},
                           Roi::of(Points, vertices(1)), Roi::of(Points, vertices(7)),
                           Roi::of(Line, vertices(2)), Roi{Line, {{vertices(2)}, {vertices(6)}}}})
        all.push_back({.roi = roi});
    all[0].classification = {"Tumor: Positive", 0x010203};
    all[1].name = "<b>\"NaN\" \\ 腫瘍</b>";
    all[2].note = "two\nlines";
    all[3].ownColour = 0xfedcba;
    all[4].isLocked = all[5].isProposed = true;
    all[5].measurements = {{"Attention", 1e-7}};
    all[6].role = Annotation::Role::Cell;
    all[6].nucleus = Roi::of(Polygon, vertices(5));
    return all;
}

/// The child of killingLosesNothingThatWasSaved().
[[noreturn]] void saveForEver(const fs::path& folder) {
    const Project project{.folder = folder};
    for (std::size_t count = loadAnnotations(project, "slide").size();;) {
        saveAnnotationChange(project, "slide", {.put = {dot(std::to_string(count))}});
        std::cout << ++count << '\n' << std::flush;
    }
}

} // namespace

class AnnotationsTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void shapesAreMeasured() {
        const Roi ellipse = Roi::of(Ellipse, {{30, 0}, {70, 30}, {40, 70}, {0, 40}});
        VERIFY_NEAR(ellipse.area(), std::numbers::pi * 25 * 25, 1e-9);
        VERIFY_NEAR(ellipse.length(), std::numbers::pi * 50, 0.05);
        VERIFY_NEAR(ellipse.bounds().width, 50, 1e-9);
        QVERIFY(ellipse.contains({35, 35}) && !ellipse.contains({30, 3}));
        QCOMPARE(Roi::of(Line, {{0, 0}, {3, 4}, {3, 6}}).length(), 7);

        Roi frame = Roi::inBox(Polygon, {0, 0, 10, 10});
        frame.parts[0].holes = {{{2, 2}, {2, 4}, {4, 4}, {4, 2}}};
        QCOMPARE(frame.area(), 96);
        QCOMPARE(frame.length(), 48);
        QVERIFY(frame.contains({1, 1}) && !frame.contains({3, 3}));
    }

    void crossingSidesKeepTheirAreaAndAreUntangled() {
        const Roi bowTie = Roi::of(Polygon, {{0, 0}, {100, 100}, {100, 0}, {0, 100}});
        VERIFY_NEAR(bowTie.area(), 5000, 5);
        QCOMPARE(untangled(bowTie).parts.size(), 2U);
        VERIFY_NEAR(untangled(bowTie).area(), 5000, 1e-6);

        const Roi overshot =
            untangled(Roi::of(Polygon, {{-3, 0}, {100, 0}, {100, 100}, {0, 100}, {0, -3}}));
        QCOMPARE(overshot.vertexCount(), 4U);
        VERIFY_NEAR(overshot.area(), 10'000, 1e-6);
        const Roi plain = Roi::of(Polygon, {{0, 0}, {5, 0}, {9, 0}, {9, 9}, {5, 1}});
        QCOMPARE(untangled(plain), plain);
    }

    void aShapeIsCarriedOverToTheSameTissue() {
        const Alignment mirrored(Affine<SlideSpace, CaseSpace>{-2, 0, 1000, 0, 2, 0});
        const Roi carried =
            carriedOver(Roi::inBox(Rectangle, {100, 200, 400, 800}), Alignment(0.5), mirrored);
        VERIFY_NEAR(distance(carried.bounds().centre(), {425, 150}), 0, 1e-6);
        VERIFY_NEAR(carried.area(), 100 * 200, 1e-6);
    }

    void ourGeoJsonSurvivesARoundTrip() {
        for (std::uint32_t seed = 0; seed < 20; ++seed) {
            const std::vector<Annotation> all = oneOfEachKind(seed);
            QCOMPARE(parse(toGeoJson(all)), all);
        }
        QVERIFY(parse(toGeoJson({})).empty());
    }

    void quPathGetsWhatItExpects() {
        const auto all = oneOfEachKind(1);
        const auto features = nlohmann::json::parse(toGeoJson(all, {1, 2, 9, 9})).at("features");
        QCOMPARE(features[0]["geometry"]["coordinates"].dump(),
                 "[[[0.5,0.0],[30.5,0.0],[30.5,40.0],[0.5,40.0],[0.5,0.0]]]");
        QCOMPARE(features[0]["properties"].dump(),
                 R"({"classification":{"color":[1,2,3],"name":"Tumor: Positive"},)"
                 R"("objectType":"annotation"})");
        QVERIFY(features[2]["geometry"].contains("isEllipse"));
        QVERIFY(!features[3]["geometry"].contains("isEllipse"));
        QCOMPARE(parseAnnotations(features[0].dump(), "", {1, 2, 9, 9}).at(0).roi, all[0].roi);
    }

    void everyQuPathVersionsPropertiesAreRead() {
        const AnnotationClass teal{"Other", 0x008080};
        QCOMPARE(parseOne(R"({"classification": {"name": "Other", "colorRGB": -16744320}})")
                     .classification,
                 teal);
        QCOMPARE(parseOne(R"({"classification": {"name": "Other", "color": [0, 128, 128]}})")
                     .classification,
                 teal);
        QCOMPARE(parseOne(R"({"classification": {"names": ["Tumor", "1+"]}})").classification.name,
                 "Tumor: 1+");
        QCOMPARE(parseOne(R"({"classification": " Tumor "})").colour(), 0xc80000U);
        QCOMPARE(parseOne("null", R"("id": "PathDetectionObject")").role,
                 Annotation::Role::Detection);
        QCOMPARE(parseOne(R"({"object_type": "tile"})").role, Annotation::Role::Tile);
        const Annotation measured = parseOne(
            R"({"name": "NaN", "measurements": [{"name": "a", "value": NaN}, {"name": "b", "value": 2}]})");
        QCOMPARE(measured.name, "NaN");
        QCOMPARE(measured.measurements, (std::map<std::string, double>{{"b", 2}}));
        QCOMPARE(parseOne("{}", R"("id": "patient-17")").id.size(), 36U);
    }

    void everyGeometryIsRead() {
        const auto all = parse(R"([
            {"type": "Feature", "geometry": null, "properties": {"childObjects": [
                {"geometry": {"type": "Polygon", "isEllipse": true,
                              "coordinates": [[[0,2],[4,0],[8,2],[4,4],[0,2]]]}}]}},
            {"type": "Polygon", "coordinates": [[[0,0,7],[0,4,7],[8,4,7],[8,0,7],[0,0,7]]]},
            {"type": "GeometryCollection", "geometries": [
                {"type": "Point", "coordinates": [1,1]}, {"type": "MultiPoint", "coordinates": [["2",2]]},
                {"type": "LineString", "coordinates": [[0,0],[3,4]]}]}])");
        QCOMPARE(all.size(), 4U);
        QCOMPARE(all[0].roi, Roi::inBox(Ellipse, {0, 0, 8, 4}));
        QCOMPARE(all[1].roi.kind, Rectangle);
        QCOMPARE(all[2].roi.length(), 5);
        QCOMPARE(all[3].roi, Roi::of(Points, {{1, 1}, {2, 2}}));
        QCOMPARE_NE(all[2].id, all[3].id);
    }

    void asapIsRead() {
        const std::string corners = R"(<Coordinate Order="2" X="10,5" Y="10"/>
            <Coordinate Order="0" X="0" Y="0"/><Coordinate Order="1" X="10.5" Y="0"/>)";
        const Annotation polygon = parse(asap("Polygon", corners)).at(0);
        QCOMPARE(polygon.roi, Roi::of(Polygon, {{0, 0}, {10.5, 0}, {10.5, 10}}));
        QCOMPARE(polygon.classification, AnnotationClass("tumour", 0x102030));
        QCOMPARE(polygon.name, "a <b>");
        QCOMPARE(parse(asap("PointSet", corners)).at(0).roi.kind, Points);
        const Roi spline = parse(asap("Spline", corners)).at(0).roi;
        QVERIFY(std::ranges::contains(spline.parts[0].vertices, SlidePoint{10.5, 0}));
        QCOMPARE_GT(spline.area(), polygon.roi.area());
        // ASAP counts from the slide's corner, wherever the scan begins.
        QCOMPARE(parseAnnotations(asap("Polygon", corners), "", {5, 5, 9, 9}).at(0).roi,
                 polygon.roi);
    }

    void badFilesAreRefusedWithTheCause() {
        const auto point = [](std::string_view x) {
            return parse(std::format(R"({{"type": "Point", "coordinates": [{}, 1]}})", x));
        };
        VERIFY_ERROR(point("NaN"), "theirs.geojson at shape 1: a coordinate is not a finite");
        VERIFY_ERROR(point("-Infinity"), "not a finite");
        VERIFY_ERROR(point("1e999"), "not finite in line 1");
        VERIFY_ERROR(point("1e30"), "beyond the limit");
        VERIFY_ERROR(parse(R"({"type": "Polygon", "coordinates": [[1, 2]]})"), "not nested");
        VERIFY_ERROR(parse(R"({"type": "Polygon", "coordinates": [[[1, 2]]]})"), "three vertices");
        VERIFY_ERROR(parse(R"({"cases": []})"), "no geometry");
        VERIFY_ERROR(parse(R"({"features": [1]})"), "not one");
        VERIFY_ERROR(parse(R"({"features": [)"), "cut short");
        VERIFY_ERROR(parse(""), "is empty");
        VERIFY_ERROR(parse("PK\3\4"), "without compression");
        VERIFY_ERROR(parse("<Annotations/>"), "not ASAP's");
        VERIFY_ERROR(parse("<ASAP_Annotations><a>"), "not valid XML");
        VERIFY_ERROR(parse(asap("Dot", R"(<Coordinate X="inf" Y="1"/>)")), "not a finite");
        VERIFY_ERROR(parse(asap("Dot", R"(<Coordinate Y="1"/>)")), "not a finite");
        VERIFY_ERROR(parse(R"(<!DOCTYPE a [<!ENTITY b "c">]>)" + asap("Dot", "")), "document type");
    }

    void limitsHold() {
        VERIFY_ERROR(parse(repeated(R"({"a":)", 100'000)), "64 levels of nesting");
        VERIFY_ERROR(parse(asap("Dot", repeated("<a>", 100'000))), "64 levels of nesting");
        VERIFY_ERROR(parseOne(std::format(R"({{"name": "{:1001}"}})", "")), "1000 bytes in a name");
        VERIFY_ERROR(
            parse(R"({"type": "MultiPoint", "coordinates": [)" + repeated("[1,1],", 1'400'000)),
            "1000000 vertices in a shape");
    }

    void changesAreKeptInOrderAndFolded() {
        const test::ScratchFolder folder;
        const Project project{.folder = folder.path()};
        std::vector<Annotation> expected = oneOfEachKind(2);
        for (Annotation& annotation : expected)
            annotation.slide = "slide";
        saveAnnotationChange(project, "slide", {.put = expected});
        saveAnnotationChange(project, "slide", {.removed = {expected.back().id}});
        expected.pop_back();
        for (int step = 0; step < 70; ++step) {
            expected[3].name = std::to_string(step);
            saveAnnotationChange(project, "slide", {.put = {expected[3]}});
        }
        QCOMPARE(loadAnnotations(project, "slide"), expected);
        QCOMPARE_LT(std::ranges::distance(fs::directory_iterator(folder / "annotations/slide")),
                    10);
        QVERIFY(loadAnnotations(project, "other").empty());

        saveAnnotationClass(project, {"Tumor: Positive", 0x00ff00});
        QCOMPARE(loadAnnotations(project, "slide")[0].colour(), 0x00ff00U);
        QCOMPARE(loadAnnotationClasses(project).back().name, "Tumor: Positive");
    }

    void aNewerOrDamagedFileIsNamedAndLeftAlone() {
        const test::ScratchFolder folder;
        const Project project{.folder = folder.path()};
        const fs::path file = folder / "annotations/slide/000000001-00000000.json";
        writeFile(file, R"({"format_version": 2, "features": [{"type": "Blob"}]})");
        VERIFY_ERROR(loadAnnotations(project, "slide"), "format version 2");
        writeFile(file, "{");
        for (int step = 0; step < 66; ++step)
            saveAnnotationChange(project, "slide", {.put = {dot("")}});
        VERIFY_ERROR(loadAnnotations(project, "slide"), "00000000.json is not valid JSON");
        QVERIFY(fs::remove(file));
        QCOMPARE(loadAnnotations(project, "slide").size(), 66U);
    }

    void twoWritersKeepEachOthersShapes() {
        const test::ScratchFolder folder;
        const Project project{.folder = folder.path()};
        const auto write = [&] {
            for (int step = 0; step < 100; ++step)
                saveAnnotationChange(project, "slide", {.put = {dot("")}});
        };
        const std::jthread first(write);
        const std::jthread second(write);
        std::size_t count = 0;
        const auto hasAll = [&] {
            const std::size_t before =
                std::exchange(count, loadAnnotations(project, "slide").size());
            return count < before || count == 200;
        };
        QVERIFY(QTest::qWaitFor(hasAll, 120'000));
        QCOMPARE(count, 200U);
    }

    void killingLosesNothingThatWasSaved() {
        const test::ScratchFolder folder;
        // Around the 65th save the files are folded.
        for (const std::size_t enough : {3U, 64U, 128U, 150U}) {
            QProcess child;
            child.start(QCoreApplication::applicationFilePath(),
                        {"--save", toQString(folder.path())});
            std::size_t saved = 0;
            while (saved < enough && (child.canReadLine() || child.waitForReadyRead(120'000)))
                saved = child.readLine().trimmed().toULongLong();
            child.kill();
            QVERIFY(child.waitForFinished(120'000));
            const auto kept = loadAnnotations({.folder = folder.path()}, "slide");
            QVERIFY(saved >= enough && kept.size() >= saved);
            for (std::size_t index = 0; index < kept.size(); ++index)
                QCOMPARE(kept[index].name, std::to_string(index));
        }
    }
};

} // namespace stainscope

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    if (argc == 3 && std::string_view(argv[1]) == "--save")
        stainscope::saveForEver(argv[2]);
    stainscope::AnnotationsTest test;
    return QTest::qExec(&test, argc, argv);
}

#include "annotations_test.moc"
