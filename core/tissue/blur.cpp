#include "core/base/error.h"
#include "core/slide/image_mat.h"
#include "core/tissue/artefacts.h"
#include "core/tissue/regions.h"

#include <algorithm>
#include <cmath>
#include <deque>
#include <span>
#include <utility>
#include <vector>

namespace stainscope::tissue {
namespace {

constexpr double coarsestMpp = 2.2;
/// Focus is measured in cells, and read in blocks of cells.
constexpr int cellSide = 32;
constexpr int blockCells = 8;
/// Blocks read at first, spread over the tissue, and then at most around the blur that they found.
constexpr int surveyBlocks = 128;
constexpr int followUpBlocks = 512;

cv::Mat1f gradientEnergyOfCells(const cv::Mat1f& image) {
    cv::Mat1f across;
    cv::Mat1f down;
    cv::Sobel(image, across, CV_32F, 1, 0, 1);
    cv::Sobel(image, down, CV_32F, 0, 1, 1);
    cv::Mat1f energy;
    cv::resize(across.mul(across) + down.mul(down), energy, image.size() / cellSide, 0, 0,
               cv::INTER_AREA);
    return energy;
}

/// The width in pixels of each cell's blur, or 0 where there is too little contrast to tell.
/// Blurring again takes much from a sharp image and little from a blurred one, however pale.
cv::Mat1f blurWidths(const QImage& rgb) {
    constexpr double addedWidth = 2;
    constexpr double leastEnergy = 1.5;
    cv::Mat1b grey;
    cv::cvtColor(asMat(rgb), grey, cv::COLOR_RGB2GRAY);
    // Sensor noise is sharp, however blurred the tissue.
    cv::Mat1f image;
    cv::GaussianBlur(cv::Mat1f(grey), image, {3, 3}, 0.6);
    cv::Mat1f softened;
    cv::GaussianBlur(image, softened, {11, 11}, addedWidth);
    const cv::Mat1f before = gradientEnergyOfCells(image);
    const cv::Mat1f after = gradientEnergyOfCells(softened);
    cv::Mat1f widths;
    cv::sqrt(after / cv::max(before - after, 1e-3), widths);
    widths *= addedWidth;
    return widths.setTo(0, after < leastEnergy);
}

class FocusMap {
public:
    FocusMap(const Slide& slide, double mpp, const cv::Mat1b& tissue) : slide_(slide) {
        double stored = 1;
        for (const SlideLevel& level : slide.info().levels)
            if (level.downsample * mpp <= coarsestMpp && !level.isComputed)
                stored = level.downsample;
        // Reading costs the square of this, and 1 µm/px is coarse enough.
        const double reduction = std::max(1.0, std::ceil(0.9 / (stored * mpp)));
        cellPixels_ = stored * reduction * cellSide;
        mpp_ = stored * reduction * mpp;
        const SlideRect& bounds = slide.info().bounds;
        widths_ = cv::Mat1f::zeros(cvFloor(bounds.height / cellPixels_),
                                   cvFloor(bounds.width / cellPixels_));
        cellsPerMaskPixel_ = {bounds.width / tissue.cols / cellPixels_,
                              bounds.height / tissue.rows / cellPixels_};
        isRead_ = cv::Mat1b::zeros((widths_.rows + blockCells - 1) / blockCells,
                                   (widths_.cols + blockCells - 1) / blockCells);
        if (!widths_.empty())
            cv::warpAffine(tissue, isTissue_, maskToCells(), widths_.size(), cv::INTER_NEAREST);
    }

    /// Row by row.
    [[nodiscard]] std::vector<cv::Point> blocksWithTissue() const {
        std::vector<cv::Point> blocks;
        for (int y = 0; y < isRead_.rows; ++y)
            for (int x = 0; x < isRead_.cols; ++x)
                if (cv::hasNonZero(isTissue_(cellsOf({x, y}))))
                    blocks.emplace_back(x, y);
        return blocks;
    }

    /// Returns false if there was nothing new to read.
    bool measure(cv::Point block) {
        if (!cv::Rect({}, isRead_.size()).contains(block) || std::exchange(isRead_(block), 1) ||
            !cv::hasNonZero(isTissue_(cellsOf(block))))
            return false;
        const cv::Rect cells = cellsOf(block);
        const SlideRect& bounds = slide_.info().bounds;
        const SlideRect area{bounds.x + cells.x * cellPixels_, bounds.y + cells.y * cellPixels_,
                             cells.width * cellPixels_, cells.height * cellPixels_};
        try {
            blurWidths(readRgb(slide_, area, QSize(cells.width, cells.height) * cellSide))
                .copyTo(widths_(cells), isTissue_(cells));
        } catch (const Error&) {
            // Damage says nothing about focus. Embedding counts the patches that it spoils.
            return false;
        }
        return true;
    }

    /// Soft optics or a wrong µm/px must not condemn a whole slide, so moderate blur counts only
    /// beside much sharper tissue.
    [[nodiscard]] double widthOfBlur() const {
        std::vector<float> widths;
        std::ranges::copy_if(std::span(widths_[0], widths_.total()), std::back_inserter(widths),
                             [](float width) { return width > 0; });
        const double moderate = std::max(1.5, 3 / mpp_);
        if (widths.empty())
            return moderate;
        const auto sharp = widths.begin() + std::ssize(widths) / 5;
        std::ranges::nth_element(widths, sharp);
        return std::clamp(2.0 * *sharp, moderate, 2 * moderate);
    }

    [[nodiscard]] bool showsBlur(cv::Point block, double width) const {
        return cv::countNonZero(widths_(cellsOf(block)) > width) >= 3;
    }

    /// By the vote of neighbouring cells: a single smooth one may be colloid or a vessel.
    [[nodiscard]] cv::Mat1b blurred(double width, cv::Size maskSize) const {
        cv::Mat1b blurredVotes;
        cv::Mat1b allVotes;
        cv::boxFilter((widths_ > width) & 1, blurredVotes, -1, {3, 3}, {-1, -1}, false);
        cv::boxFilter((widths_ > 0) & 1, allVotes, -1, {3, 3}, {-1, -1}, false);
        const cv::Mat1b core = (blurredVotes >= 5) & (blurredVotes * 3 >= allVotes * 2);
        const cv::Mat1b isSharp = (widths_ > 0) & (widths_ <= width);
        const cv::Mat1b cells = core | (morphed(core, cv::MORPH_DILATE, {}) & ~isSharp);
        cv::Mat1b mask;
        cv::warpAffine(cells, mask, maskToCells(), maskSize,
                       cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
        return mask > 127;
    }

private:
    [[nodiscard]] cv::Rect cellsOf(cv::Point block) const {
        return cv::Rect(block * blockCells, cv::Size(blockCells, blockCells)) &
               cv::Rect({}, widths_.size());
    }

    [[nodiscard]] cv::Matx23d maskToCells() const {
        const auto [x, y] = cellsPerMaskPixel_;
        return {x, 0, (x - 1) / 2, 0, y, (y - 1) / 2};
    }

    const Slide& slide_;
    double cellPixels_;
    double mpp_;
    cv::Point2d cellsPerMaskPixel_;
    cv::Mat1f widths_;
    cv::Mat1b isTissue_;
    cv::Mat1b isRead_;
};

} // namespace

cv::Mat1b findBlur(const Slide& slide, double mpp, const cv::Mat1b& tissue,
                   const Progress& progress) {
    FocusMap focus(slide, mpp, tissue);
    std::vector<cv::Point> survey = focus.blocksWithTissue();
    if (survey.empty())
        return cv::Mat1b::zeros(tissue.size());
    // The R2 sequence picks blocks evenly in the plane, whatever the tissue's shape.
    std::ranges::stable_sort(survey, {}, [](cv::Point block) {
        return std::fmod(0.7548776662 * block.x + 0.5698402910 * block.y, 1.0);
    });
    survey.resize(std::min<std::size_t>(survey.size(), surveyBlocks));
    for (std::size_t index = 0; index < survey.size(); ++index) {
        progress.report(static_cast<double>(index) / static_cast<double>(survey.size()));
        focus.measure(survey[index]);
    }

    const double width = focus.widthOfBlur();
    std::deque<cv::Point> frontier(survey.begin(), survey.end());
    for (int budget = followUpBlocks; budget > 0 && !frontier.empty(); frontier.pop_front()) {
        progress.throwIfCancelled();
        if (!focus.showsBlur(frontier.front(), width))
            continue;
        for (const cv::Point step : {cv::Point(1, 0), {-1, 0}, {0, 1}, {0, -1}})
            if (const cv::Point next = frontier.front() + step; focus.measure(next)) {
                frontier.push_back(next);
                --budget;
            }
    }
    return focus.blurred(width, tissue.size()) & tissue;
}

} // namespace stainscope::tissue
