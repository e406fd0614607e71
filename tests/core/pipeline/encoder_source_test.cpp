#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "core/pipeline/encoder_source.h"
#include "core/slide/slide.h"
#include "tests/support/checks.h"
#include "tests/support/mock_hub.h"

#include <opencv2/core.hpp>

#include <algorithm>

namespace stainscope {
namespace {

std::filesystem::path vectors(const std::string& name) {
    return test::sourceFolder() / "tests/vectors/encoders" / name;
}

std::vector<float> encode(const std::string& encoder, const QImage& patch) {
    const QImage rgb = patch.convertToFormat(QImage::Format_RGB888);
    return loadEncoder(encoder, {}, "", {})->encode({rgb.bits(), nn::encoderPatchBytes});
}

QImage plainPatch(QColor colour) {
    QImage patch(nn::encoderPixels, nn::encoderPixels, QImage::Format_RGB888);
    patch.fill(colour);
    return patch;
}

} // namespace

class EncoderSourceTest : public QObject {
    Q_OBJECT

    test::ScratchFolder folder_;
    test::MockHub hub_;

private Q_SLOTS:
    void initTestCase() {
        qputenv("HF_ENDPOINT", hub_.url().toEncoded());
        qputenv("HF_TOKEN", "hf_test");
        qputenv("XDG_CACHE_HOME", (folder_ / "cache").string());
    }

    void namesAreMadeCanonical() {
        QCOMPARE(encoderOffers().front().name, "kaiko-s");
        for (const EncoderOffer& offer : encoderOffers())
            QCOMPARE(canonicalEncoderName(offer.name), offer.name);
        QCOMPARE(canonicalEncoderName("facebook/dinov2-small"), "dinov2-small");
        QCOMPARE(canonicalEncoderName("UNI"), "uni");
        QCOMPARE(canonicalEncoderName("timm/resnet50.a1_in1k"), "timm/resnet50.a1_in1k");
        VERIFY_ERROR(canonicalEncoderName("dino"), "dinov2-small");
        VERIFY_ERROR(canonicalEncoderName(folder_.path().string()), "config.json");
    }

    void aFolderIsKnownByItsContent() {
        std::filesystem::copy(vectors("hf-vit"), folder_ / "copy");
        const std::string identity = encoderIdentity(vectors("hf-vit").string());
        QCOMPARE(encoderIdentity((folder_ / "copy").string()), identity);
        QVERIFY(!identity.contains('/'));
        std::string weights = readFile(folder_ / "copy/model.safetensors");
        ++weights.back();
        writeFile(folder_ / "copy/model.safetensors", weights);
        QCOMPARE_NE(encoderIdentity((folder_ / "copy").string()), identity);
    }

    void aRepositoryIsDownloadedOnce() {
        for (const std::string file :
             {"config.json", "preprocessor_config.json", "model.safetensors"})
            hub_.files["/lab/vit/resolve/main/" + file] = readFile(vectors("hf-vit") / file);
        const auto expected = encode(vectors("hf-vit").string(), plainPatch(Qt::magenta));
        QCOMPARE(encode("lab/vit", plainPatch(Qt::magenta)), expected);
        hub_.requests.clear();
        QCOMPARE(encode("lab/vit", plainPatch(Qt::magenta)), expected);
        QVERIFY(hub_.requests.empty());
    }

    void anUnsuitableRepositoryIsRefusedBeforeItsWeights() {
        hub_.files["/lab/text/resolve/main/config.json"] = R"({"model_type": "bert"})";
        VERIFY_ERROR(loadEncoder("lab/text", {}, "", {}), "not supported");
        QVERIFY(hub_.requests.back().path.endsWith(".json"));
        VERIFY_ERROR(loadEncoder("lab/none", {}, "", {}), "no model lab/none");
    }

    void builtinIsFiniteOnBlankPatches() {
        for (const QColor colour : {Qt::white, Qt::black, Qt::green})
            QVERIFY(std::ranges::all_of(encode("builtin", plainPatch(colour)),
                                        [](float value) { return std::abs(value) < 12; }));
    }

    void builtinTellsTheStainsApart() {
        // Each stain has 14 features, and its mean comes first.
        const auto strongest = [](QColor colour) {
            const auto features = encode("builtin", plainPatch(colour));
            const std::array means{features[0], features[14], features[28]};
            return std::ranges::max_element(means) - means.begin();
        };
        QCOMPARE(strongest({80, 75, 150}), 0);
        QCOMPARE(strongest({230, 130, 180}), 1);
        QCOMPARE(strongest({130, 80, 45}), 2);
    }

    void builtinIgnoresTurnsAndMirrors() {
        const auto truth = phantom::writeCase({.stains = {"CD3"}, .sideMicrons = 400, .mpp = 0.5},
                                              folder_.path(), "case");
        const auto slide = openSlide(truth.sections[0].path);
        const QImage patch = slide->read(0, {300, 300, 224, 224});
        const auto features = encode("builtin", patch);
        for (const QImage& same : {patch.flipped(), patch.transformed(QTransform().rotate(90))})
            QCOMPARE_LT(cv::norm(features, encode("builtin", same)), 0.02);
        QCOMPARE_GT(cv::norm(features, encode("builtin", slide->read(0, {60, 300, 224, 224}))), 1);
    }
};

} // namespace stainscope

QTEST_GUILESS_MAIN(stainscope::EncoderSourceTest)
#include "encoder_source_test.moc"
