#pragma once

#include "core/io/files.h"
#include "core/io/table.h"
#include "core/slide/image_mat.h"
#include "core/tissue/nucleus_detector.h"
#include "tests/support/folders.h"

#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <array>
#include <map>
#include <string>
#include <tuple>
#include <vector>

namespace stainscope::test {

inline std::vector<Nucleus> detectAll(const NucleusDetector& detector) {
    std::vector<Nucleus> nuclei;
    for (int tile = 0; tile < detector.tileCount(); ++tile)
        nuclei.append_range(detector.detect(tile).nuclei);
    return nuclei;
}

/// As a project would find them.
inline std::vector<Nucleus> nucleiOnTissue(const Slide& slide, double mpp, Staining staining) {
    auto nuclei = detectAll({slide, mpp, measureColours(slide, mpp, staining)});
    const TissueMask mask = findTissue(slide, mpp);
    std::erase_if(nuclei, [&](const Nucleus& one) { return !liesOnTissue(mask, one.centre); });
    return nuclei;
}

struct DetectionScore {
    double matched = 0;
    double found = 0;
    double expected = 0;

    /// Pairs them one to one, nearest first.
    void add(const std::vector<Nucleus>& nuclei, const std::vector<SlidePoint>& truth,
             double radius) {
        std::vector<std::tuple<double, std::size_t, std::size_t>> pairs;
        for (std::size_t i = 0; i < nuclei.size(); ++i)
            for (std::size_t j = 0; j < truth.size(); ++j)
                if (std::abs(nuclei[i].centre.x - truth[j].x) <= radius)
                    if (const double gap = distance(nuclei[i].centre, truth[j]); gap <= radius)
                        pairs.emplace_back(gap, i, j);
        std::ranges::sort(pairs);
        std::vector<bool> isFoundTaken(nuclei.size());
        std::vector<bool> isTruthTaken(truth.size());
        for (const auto& [gap, i, j] : pairs)
            if (!isFoundTaken[i] && !isTruthTaken[j]) {
                isFoundTaken[i] = isTruthTaken[j] = true;
                ++matched;
            }
        found += static_cast<double>(nuclei.size());
        expected += static_cast<double>(truth.size());
    }

    [[nodiscard]] double precision() const { return matched / found; }
    [[nodiscard]] double recall() const { return matched / expected; }
    [[nodiscard]] double f1() const { return 2 * matched / (found + expected); }
};

/// CRCHistoPhenotypes. The detector's constants were tuned on the odd-numbered images.
inline DetectionScore scoreOnColon(int firstImage, int step) {
    std::map<std::string, std::vector<SlidePoint>> truth;
    for (const auto& row : readTable(dataFolder() / "colon/all-centres.csv").rows)
        truth[row[0]].push_back({std::stod(row[1]), std::stod(row[2])});
    DetectionScore score;
    for (int number = firstImage; number <= 100; number += step) {
        const std::string name = std::format("img{}", number);
        const auto slide = openSlide(dataFolder() / "colon/images" / (name + ".png"));
        score.add(nucleiOnTissue(*slide, 0.55, Staining::HaematoxylinEosin), truth[name], 6);
    }
    return score;
}

struct CellCount {
    double positive = 0;
    double all = 0;

    [[nodiscard]] double share() const { return positive / all; }
};

inline CellCount countCells(const std::vector<Nucleus>& nuclei) {
    const auto isPositive = [](const Nucleus& one) {
        return one.dabOfCell() >= defaultDabThreshold;
    };
    return {static_cast<double>(std::ranges::count_if(nuclei, isPositive)),
            static_cast<double>(nuclei.size())};
}

struct IhcScore {
    CellCount masks;
    CellCount found;
    /// Of those found, the ones inside a masked cell: the masks leave some cells out.
    CellCount foundInMasks;
};

constexpr std::array ihcTiles{"22_2", "34_3", "6_2", "799_2"};

/// DeepLIIF's tiles, at 40×. Positive cells are red and negative ones blue, in green outlines.
inline IhcScore scoreOnIhc(const std::string& tile) {
    const QImage mask = QImage(toQString(dataFolder() / "ihc-cells/masks" / (tile + ".png")))
                            .convertToFormat(QImage::Format_RGB888);
    const auto count = [&](const cv::Scalar& colour) {
        constexpr int leastPixels = 10;
        cv::Mat inside;
        cv::inRange(asMat(mask), colour - cv::Scalar::all(127), colour + cv::Scalar::all(127),
                    inside);
        cv::Mat labels;
        cv::Mat sizes;
        cv::Mat centres;
        cv::connectedComponentsWithStats(inside, labels, sizes, centres, 4);
        // The first component is the background.
        return cv::countNonZero(sizes.col(cv::CC_STAT_AREA) >= leastPixels) - 1.0;
    };
    const double positive = count({255, 0, 0});
    const auto slide = openSlide(dataFolder() / "ihc-cells/images" / (tile + ".png"));
    auto nuclei = nucleiOnTissue(*slide, 0.25, Staining::HaematoxylinDab);
    const CellCount found = countCells(nuclei);
    std::erase_if(nuclei, [&](const Nucleus& one) {
        return mask.pixelColor(cvFloor(one.centre.x), cvFloor(one.centre.y)).value() < 128;
    });
    return {{positive, positive + count({0, 0, 255})}, found, countCells(nuclei)};
}

inline IhcScore scoreOnAllIhc() {
    IhcScore sum;
    for (const char* tile : ihcTiles) {
        const IhcScore score = scoreOnIhc(tile);
        for (const auto part : {&IhcScore::masks, &IhcScore::found, &IhcScore::foundInMasks}) {
            (sum.*part).positive += (score.*part).positive;
            (sum.*part).all += (score.*part).all;
        }
    }
    return sum;
}

} // namespace stainscope::test
