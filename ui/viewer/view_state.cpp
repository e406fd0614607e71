#include "ui/viewer/view_state.h"

#include "viz/view/shapes.h"

#include <QtMath>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <utility>

namespace stainscope {
namespace {

/// Looks at the same pixels of a slide, the same way up, after its alignment has changed.
Camera carried(Camera camera, const Alignment& before, const Alignment& after) {
    const auto was = before.rigidNear(camera.centre);
    camera.centre = after.toCase(was.inverse()(camera.centre));
    const auto change = was.inverse().then(after.rigidNear(camera.centre));
    camera.micronsPerPoint *= change.scale();
    if (change.determinant() > 0)
        camera.degrees -= qRadiansToDegrees(std::atan2(change.yx, change.xx));
    return camera;
}

bool isSameSlide(const CaseSlide& a, const CaseSlide& b) {
    return a.entry.path == b.entry.path && a.entry.features == b.entry.features &&
           a.fingerprint == b.fingerprint;
}

} // namespace

ViewState::ViewState() {
    // Two changes a second: well below the rate that can bring on seizures.
    flicker_.setInterval(500);
    connect(&flicker_, &QTimer::timeout, this, [this] {
        showsGuest_ = !showsGuest_;
        updatePanes();
    });
}

std::optional<std::size_t> ViewState::paneAt(QPointF position) const {
    for (std::size_t pane = 0; pane < scene_.panes.size(); ++pane)
        if (scene_.captionOf(pane).adjusted(0, 0, 0, scene_.paneSize.height()).contains(position))
            return pane;
    return {};
}

std::optional<std::size_t> ViewState::paneOf(std::size_t slide) const {
    const auto found = std::ranges::find(scene_.panes, slide, &Pane::slide);
    if (found == scene_.panes.end())
        return {};
    return found - scene_.panes.begin();
}

bool ViewState::isSameCase(const CaseSlides& next) const {
    return next.id == scene_.slides.id && std::ranges::equal(next.slides, slides(), isSameSlide);
}

void ViewState::carryOver(CaseSlides& next) {
    if (next.slides.empty())
        return;
    // While an edit is worked in, the last mask and alignment are closer than none.
    if (std::ranges::equal(next.slides, slides(), {}, &CaseSlide::mpp, &CaseSlide::mpp)) {
        for (std::size_t slide = 0; slide < slides().size(); ++slide) {
            CaseSlide& now = next.slides[slide];
            if (!now.aligned)
                now.alignment = slides()[slide].alignment;
            if (!now.tissue)
                now.tissue = slides()[slide].tissue;
        }
    }
    for (std::size_t slide = 0; slide < slides().size(); ++slide) {
        const std::size_t anchor = isLocked_ ? referenceOf(slides()) : slide;
        cameras_[slide] =
            carried(cameras_[slide], slides()[anchor].alignment, next.slides[anchor].alignment);
    }
}

bool ViewState::setCase(CaseSlides next) {
    const bool isNew = !isSameCase(next);
    if (isNew) {
        scene_ = {.heatmapStyle = scene_.heatmapStyle};
        heatmap_.reset();
        options_ = {.columns = options_.columns,
                    .showsHeatmap = options_.showsHeatmap,
                    .showsTissueMask = options_.showsTissueMask,
                    .showsOverview = options_.showsOverview};
        cameras_.assign(next.slides.size(), {});
        isLocked_ = isFitted_ = true;
    } else {
        carryOver(next);
    }
    scene_.slides = std::move(next);
    measureCase();
    return isNew;
}

void ViewState::setPatches(std::shared_ptr<const CasePatches> patches) {
    scene_.patches = std::move(patches);
    measureCase();
}

void ViewState::setHeatmap(std::shared_ptr<const Heatmap> heatmap) {
    heatmap_ = std::move(heatmap);
    layOut();
}

void ViewState::setSize(QSize size) {
    size_ = size;
    layOut();
}

void ViewState::measureCase() {
    outlines_.clear();
    std::vector<CasePoint> glass;
    for (std::size_t index = 0; index < slides().size(); ++index) {
        glass.append_range(outlines_.emplace_back(tissueOutline(scene_, index)));
        if (const CaseSlide& slide = slides()[index]; slide.slide)
            for (const SlidePoint corner : cornersOf(slide.slide->info().bounds))
                glass.push_back(slide.alignment.toCase(corner));
    }
    reach_ = glass.empty() ? CaseRect() : boxAround(glass);
    layOut();
}

void ViewState::chooseGrid() {
    const int count = std::max(1, static_cast<int>(scene_.panes.size()));
    const auto paneSizeFor = [&](int columns) {
        const int rows = (count + columns - 1) / columns;
        return QSizeF(std::floor((size_.width() + paneGap) / columns - paneGap),
                      std::floor((size_.height() + paneGap) / rows - paneGap - captionHeight))
            .expandedTo({1, 1});
    };
    // By the window's shape alone, so that a stain keeps its place from case to case.
    const auto merit = [&](int columns) {
        const QSizeF size = paneSizeFor(columns);
        return std::min(size.width(), size.height()) * size.width() * size.height();
    };
    scene_.columns = options_.columns > 0
                         ? std::min(options_.columns, count)
                         : std::ranges::max(std::views::iota(1, count + 1), {}, merit);
    scene_.paneSize = paneSizeFor(scene_.columns);
}

void ViewState::layOut() {
    scene_.panes.clear();
    for (std::size_t slide = 0; slide < slides().size(); ++slide)
        if (options_.isMaximised ? slide == options_.activeSlide
                                 : !options_.hiddenSlides.contains(slide))
            scene_.panes.push_back({.slide = slide});
    if (!scene_.panes.empty() && !paneOf(options_.activeSlide))
        options_.activeSlide = scene_.panes.front().slide;
    chooseGrid();
    scene_.heatmap = options_.showsHeatmap ? heatmap_ : nullptr;
    scene_.showsTissueMask = options_.showsTissueMask;

    if (options_.comparison.mixing != Mixing::Flicker)
        flicker_.stop();
    else if (!flicker_.isActive())
        flicker_.start();
    for (std::size_t slide = 0; isFitted_ && slide < cameras_.size(); ++slide)
        cameras_[slide] = fittingCamera(slide, scene_.paneSize);
    updatePanes();
    Q_EMIT laidOut();
}

void ViewState::updatePanes() {
    const auto [mixing, host, guest, amount] = options_.comparison;
    for (Pane& pane : scene_.panes) {
        pane.camera = cameras_[pane.slide];
        pane.second.reset();
        if (pane.slide == host && mixing != Mixing::Off &&
            (mixing != Mixing::Flicker || showsGuest_))
            pane.second = {guest, mixing == Mixing::Blend ? amount : 1,
                           mixing == Mixing::Swipe ? amount : 0};
    }
    Q_EMIT changed();
}

void ViewState::activate(std::size_t slide) {
    if (slide >= slides().size())
        return;
    options_.activeSlide = slide;
    options_.hiddenSlides.erase(slide);
    layOut();
}

void ViewState::setLocked(bool isLocked) {
    isLocked_ = isLocked;
    isFitted_ = false;
    if (isLocked && !cameras_.empty())
        std::ranges::fill(cameras_, Camera(cameras_[options_.activeSlide]));
    layOut();
}

void ViewState::setCamera(std::size_t slide, Camera camera) {
    const double shortSide = std::min(scene_.paneSize.width(), scene_.paneSize.height());
    const double whole = std::max(reach_.width, reach_.height) / shortSide;
    const double nativeScale = slides()[slide].alignment.rigidNear(camera.centre).scale();
    // Every objective is within these limits, whatever the slide.
    const double scale = std::clamp(camera.micronsPerPoint, std::min(nativeScale / 8, 0.125),
                                    std::max(2 * whole, 10.));
    if (scale != camera.micronsPerPoint)
        camera.centre = cameras_[slide].centre;
    camera.micronsPerPoint = scale;
    camera.centre = {std::clamp(camera.centre.x, reach_.x, reach_.x + reach_.width),
                     std::clamp(camera.centre.y, reach_.y, reach_.y + reach_.height)};
    camera.degrees = std::remainder(camera.degrees, 360);

    isFitted_ = false;
    if (isLocked_)
        std::ranges::fill(cameras_, camera);
    else
        cameras_[slide] = camera;
    updatePanes();
}

void ViewState::fit() {
    isFitted_ = true;
    layOut();
}

Camera ViewState::fittingCamera(std::size_t slide, QSizeF size) const {
    std::vector<CasePoint> outline;
    for (std::size_t other = 0; other < outlines_.size(); ++other)
        if (isLocked_ || other == slide)
            outline.append_range(outlines_[other]);
    return cameraFitting(outline, size, cameras_[slide].degrees);
}

} // namespace stainscope
