// Usage: tissue_masks OUT_FOLDER MPP SLIDE...
// Draws each slide beside its mask, and prints the time taken and the share of each ground.
// MPP is for slides that state none.

#include "core/io/files.h"
#include "core/slide/image_mat.h"
#include "core/tissue/tissue_mask.h"
#include "tests/support/measurement.h"

#include <QPainter>

#include <array>
#include <ranges>
#include <span>

using namespace stainscope;

namespace {

/// In the order of Ground.
constexpr std::array<std::pair<const char*, QRgb>, 6> grounds = {{{"glass", 0xb0000000},
                                                                  {"tissue", 0},
                                                                  {"ink", 0xb0ff0000},
                                                                  {"coverslip_edge", 0xb0ffd000},
                                                                  {"blurred", 0x800060ff},
                                                                  {"damaged", 0xb0ff00ff}}};

QImage besideItsMask(const Slide& slide, const TissueMask& mask) {
    const QSize size = mask.ground.size().scaled(700, 700, Qt::KeepAspectRatio);
    const QImage overview = readRgb(slide, mask.area, size);
    QImage overlay = mask.ground;
    overlay.reinterpretAsFormat(QImage::Format_Indexed8);
    overlay.setColorTable(grounds | std::views::values | std::ranges::to<QList<QRgb>>());

    QImage picture(size.width() * 2, size.height(), QImage::Format_RGB32);
    QPainter painter(&picture);
    painter.drawImage(0, 0, overview);
    painter.drawImage(size.width(), 0, overview);
    painter.drawImage(QRect({size.width(), 0}, size), overlay);
    return picture;
}

} // namespace

int main(int argc, char** argv) {
    if (argc < 4) {
        std::cerr << "Usage: tissue_masks OUT_FOLDER MPP SLIDE...\n";
        return 2;
    }
    const std::filesystem::path folder = argv[1];
    std::filesystem::create_directories(folder);
    for (const std::filesystem::path path : std::span(argv + 3, argv + argc)) {
        const auto slide = openSlide(path);
        const double mpp = slide->info().mpp.value_or(std::stod(argv[2]));
        TissueMask mask;
        const double seconds = test::secondsFor([&] { mask = findTissue(*slide, mpp); });
        besideItsMask(*slide, mask).save(toQString(folder / path.stem()) + ".jpg");

        nlohmann::json details;
        details["fingerprint_seconds"] = test::secondsFor([&] { fingerprint(*slide); });
        const cv::Mat ground = asMat(mask.ground);
        for (int index = 0; index < std::ssize(grounds); ++index)
            details[grounds[index].first] = cv::mean(ground == index)[0] / 255;
        test::printMeasurement(path.filename().string(), seconds, {}, details);
    }
}
