#pragma once

#include "core/align/align_sections.h"
#include "core/io/files.h"
#include "core/phantom/phantom.h"
#include "tests/support/folders.h"

#include <QPainter>
#include <QTransform>

#include <algorithm>
#include <fstream>
#include <ranges>
#include <vector>

/// What the tests and the study of alignment share.
namespace stainscope::test {

struct Specimen {
    std::shared_ptr<Slide> slide;
    double mpp;
    bool mppIsGuess;
    TissueMask tissue;

    /// Without `statedMpp`, the scale is the file's or else a guess.
    explicit Specimen(const std::filesystem::path& path, std::optional<double> statedMpp = {})
        : slide(openSlide(path)),
          mpp(statedMpp.value_or(slide->info().mpp.value_or(assumedMpp(slide->info())))),
          mppIsGuess(!statedMpp && !slide->info().mpp), tissue(findTissue(*slide, mpp)) {}

    operator Section() const { return {*slide, tissue, mpp, mppIsGuess}; }

    [[nodiscard]] bool isTissue(SlidePoint point) const {
        return tissue.tissueShare({point.x - 0.5, point.y - 0.5, 1, 1}) > 0.5;
    }

    /// On a grid of `across` × `across`.
    [[nodiscard]] std::vector<SlidePoint> tissuePoints(int across) const {
        std::vector<SlidePoint> points;
        const SlideRect& area = tissue.area;
        for (int row = 0; row < across; ++row)
            for (int column = 0; column < across; ++column)
                if (const SlidePoint point{area.x + (column + 0.5) / across * area.width,
                                           area.y + (row + 0.5) / across * area.height};
                    isTissue(point))
                    points.push_back(point);
        return points;
    }

    [[nodiscard]] QImage image() const {
        const SlideLevel& level = slide->info().levels.front();
        return readRgb(*slide, {0, 0, 1.0 * level.width, 1.0 * level.height},
                       {level.width, level.height});
    }
};

inline double quantileOf(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double place = share * static_cast<double>(values.size() - 1);
    return std::lerp(values[static_cast<std::size_t>(place)],
                     values[static_cast<std::size_t>(std::ceil(place))], place - std::floor(place));
}

/// Stating no scale.
inline void saveImage(QImage image, const std::filesystem::path& path) {
    image.setDotsPerMeterX(1);
    image.setDotsPerMeterY(1);
    image.save(toQString(path), nullptr, 95);
}

/// Saves the specimen transformed, on white, and gives the transform of its pixels.
inline Affine<SlideSpace, SlideSpace> saveTurned(const Specimen& specimen, double degrees,
                                                 bool mirrored, double scale,
                                                 const std::filesystem::path& path) {
    const QImage source = specimen.image();
    const QTransform turn =
        QImage::trueMatrix(QTransform().rotate(degrees).scale(mirrored ? -scale : scale, scale),
                           source.width(), source.height());
    QImage turned(turn.mapRect(source.rect()).size(), QImage::Format_RGB32);
    turned.fill(Qt::white);
    {
        QPainter painter(&turned);
        painter.setRenderHint(QPainter::SmoothPixmapTransform);
        painter.setTransform(turn);
        painter.drawImage(0, 0, source);
    }
    saveImage(turned, path);
    return {turn.m11(), turn.m21(), turn.dx(), turn.m12(), turn.m22(), turn.dy()};
}

/// In micrometres, over the moving section's tissue.
inline std::vector<double> errorsOnPhantom(const Alignment& alignment, const Specimen& moving,
                                           const phantom::SectionTruth& truth) {
    std::vector<double> errors;
    for (const SlidePoint point : moving.tissuePoints(40))
        errors.push_back(distance(alignment.toCase(point), truth.toCase(point)));
    return errors;
}

/// Dice's coefficient, with the moving tissue that lands nowhere counted against it.
inline double tissueOverlap(const Alignment& alignment, const Specimen& reference,
                            const Specimen& moving) {
    const auto shareOf = [](const std::vector<SlidePoint>& points, const auto& isCovered) {
        return static_cast<double>(std::ranges::count_if(points, isCovered)) /
               static_cast<double>(points.size());
    };
    const double ofReference = shareOf(reference.tissuePoints(200), [&](SlidePoint point) {
        return moving.isTissue(alignment.toSlide(CasePoint{point.x, point.y} * reference.mpp));
    });
    const double ofMoving = shareOf(moving.tissuePoints(200), [&](SlidePoint point) {
        const CasePoint place = alignment.toCase(point);
        return reference.isTissue(SlidePoint{place.x, place.y} * (1 / reference.mpp));
    });
    return 2 * ofReference * ofMoving / (ofReference + ofMoving);
}

/// One stain of the public serial sections, against its case's H&E.
struct SerialPair {
    std::string block;
    std::string stain;
    /// The median landmark error of the best possible affine transform.
    double bestAffinePixels;

    static constexpr double mpp = 3.5;

    [[nodiscard]] std::filesystem::path slide(const std::string& name) const {
        return dataFolder() / "serial-sections/slides" / (block + "_" + name + ".jpg");
    }

    [[nodiscard]] std::vector<SlidePoint> landmarks(const std::string& name) const {
        std::ifstream file(dataFolder() / "serial-sections/landmarks" /
                           (block + "_" + name + ".csv"));
        std::string header;
        std::getline(file, header);
        std::vector<SlidePoint> points;
        char comma = 0;
        for (SlidePoint point; file >> point.x >> comma >> point.y;)
            points.push_back(point);
        return points;
    }

    /// In pixels of the moving slide as it was before `turn`.
    [[nodiscard]] double medianError(const Alignment& alignment, double referenceMpp,
                                     const Affine<SlideSpace, SlideSpace>& turn = {}) const {
        std::vector<double> errors;
        for (const auto& [fixed, moved] : std::views::zip(landmarks("HE"), landmarks(stain))) {
            const SlidePoint found = alignment.toSlide(CasePoint{fixed.x, fixed.y} * referenceMpp);
            errors.push_back(distance(turn.inverse()(found), moved));
        }
        return quantileOf(errors, 0.5);
    }
};

inline std::vector<SerialPair> serialPairs() {
    return {{"lung3", "CD31", 7.1},
            {"lung3", "CC10", 9.8},
            {"lung3", "proSPC", 9.5},
            {"lesion", "proSPC", 5.8}};
}

inline std::filesystem::path fragmentsSlide(int number) {
    return dataFolder() / std::format("fragments/block_IHC{}.png", number);
}
constexpr double fragmentsMpp = 42;

} // namespace stainscope::test
