#pragma once

#include "viz/view/scene.h"

#include <QObject>
#include <QTimer>

#include <optional>
#include <set>
#include <vector>

namespace stainscope {

/// How two stains share a pane.
enum class Mixing { Off, Blend, Swipe, Flicker };

struct Comparison {
    Mixing mixing = Mixing::Off;
    /// The slide whose pane it is, and the one that is warped onto it.
    std::size_t host = 0;
    std::size_t guest = 0;
    /// From 0 to 1: the guest's opacity, or where the swipe divides the pane.
    double amount = 0.5;
};

/// The user's choices of what is shown, and where.
struct ViewOptions {
    /// 0 picks the grid that shows the tissue largest.
    int columns = 0;
    std::set<std::size_t> hiddenSlides;
    /// The pane that was last clicked, on which keys and menus act.
    std::size_t activeSlide = 0;
    bool isMaximised = false;
    bool showsHeatmap = true;
    bool showsTissueMask = false;
    bool showsOverview = true;
    Comparison comparison;
};

/// What the viewer shows and where its panes look, apart from any painting or input.
class ViewState : public QObject {
    Q_OBJECT

public:
    ViewState();

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const std::vector<CaseSlide>& slides() const { return scene_.slides.slides; }
    [[nodiscard]] const ViewOptions& options() const { return options_; }
    [[nodiscard]] bool isLocked() const { return isLocked_; }
    [[nodiscard]] bool hasHeatmap() const { return heatmap_ != nullptr; }
    /// The index in the scene of the pane, or caption, at `position`.
    [[nodiscard]] std::optional<std::size_t> paneAt(QPointF position) const;
    [[nodiscard]] std::optional<std::size_t> paneOf(std::size_t slide) const;

    /// True if it is another case than before.
    bool setCase(CaseSlides next);
    void setPatches(std::shared_ptr<const CasePatches> patches);
    void setHeatmap(std::shared_ptr<const Heatmap> heatmap);
    void setSize(QSize size);
    /// For the scene's style, selection and overlays.
    void changeScene(const auto& change) {
        change(scene_);
        Q_EMIT changed();
    }
    void changeOptions(const auto& change) {
        change(options_);
        layOut();
    }

    /// Makes its pane the active one, and shows it if it is hidden.
    void activate(std::size_t slide);

    /// Locking brings every pane to the active one's place.
    void setLocked(bool isLocked);
    [[nodiscard]] const Camera& camera(std::size_t slide) const { return cameras_[slide]; }
    /// Of every pane while they are locked. It is kept within reach of the slides.
    void setCamera(std::size_t slide, Camera camera);
    /// Shows all the tissue, and goes on doing so through resizing until the user moves.
    void fit();
    /// Shows the tissue that `slide`'s pane ranges over, in a pane of `size`.
    [[nodiscard]] Camera fittingCamera(std::size_t slide, QSizeF size) const;

Q_SIGNALS:
    /// Anything that is painted.
    void changed();
    /// More than a camera: what the menus reflect.
    void laidOut();

private:
    [[nodiscard]] bool isSameCase(const CaseSlides& next) const;
    void carryOver(CaseSlides& next);
    void measureCase();
    void chooseGrid();
    void layOut();
    void updatePanes();

    Scene scene_;
    ViewOptions options_;
    std::shared_ptr<const Heatmap> heatmap_;
    QSize size_;

    /// By slide, as is `outlines_`.
    std::vector<Camera> cameras_;
    std::vector<std::vector<CasePoint>> outlines_;
    /// Around the glass of all slides.
    CaseRect reach_;
    bool isLocked_ = true;
    bool isFitted_ = true;

    QTimer flicker_;
    bool showsGuest_ = true;
};

} // namespace stainscope
