#pragma once

#include "viz/view/scene.h"

#include <QWidget>

#include <memory>
#include <optional>
#include <string>
#include <vector>

class QHelpEvent;
class QMenu;
class QToolBar;

namespace stainscope {

class PointerTool;

/// A case's stains side by side, locked together, with the heatmap's legend below them. It changes
/// no data: what the user edits comes out as a signal, and back in through setCase().
class CaseViewer : public QWidget {
    Q_OBJECT

public:
    explicit CaseViewer(QWidget* parent = nullptr);
    ~CaseViewer() override;

    /// Another case is fitted to the panes, and clears the patches, heatmap, selection and
    /// overlays. The same case again (new masks, alignments or edits) keeps them and the view.
    void setCase(CaseSlides slides);
    /// What clicks, selections and centreOnNode() refer to. May be null.
    void setPatches(std::shared_ptr<const CasePatches> patches);
    /// May be null.
    void setHeatmap(std::shared_ptr<const Heatmap> heatmap);
    void setHeatmapStyle(HeatmapStyle style);
    /// Outlines the patch, and the same place in the other stains.
    void setSelectedNode(std::optional<std::size_t> node);
    /// Replaces one feature's overlay, or with null removes it. Layers are painted in the order of
    /// their `height`: the graph's is 0, and the annotations' 100.
    void setOverlay(const std::string& layer, std::shared_ptr<const Overlay> overlay,
                    int height = 50);
    /// The graph's layer.
    void setOverlays(std::vector<std::shared_ptr<const Overlay>> overlays);
    /// May be null.
    void setStainView(std::shared_ptr<const StainView> view);

    /// Brings the patch to the middle, zooming in if it is too small to make out.
    void centreOnNode(std::size_t node);
    /// The same for any area of a slide, zooming out if it does not fit.
    void centreOn(std::size_t slide, const SlideRect& area);
    /// Puts back a camera of scene().
    void setCamera(std::size_t slide, const Camera& camera);
    /// The slide of the pane that was last clicked.
    [[nodiscard]] std::size_t activeSlide() const;
    /// Shows it too, if it is hidden.
    void setActiveSlide(std::size_t slide);

    /// For good. It is asked after those added before it, and not while a correction is in hand.
    void addPointerTool(std::shared_ptr<PointerTool> tool);
    /// It is asked first, until Move, Esc, another tool or another case puts it down.
    void takeUp(std::shared_ptr<PointerTool> tool);
    /// Null unless takeUp()'s is in hand.
    [[nodiscard]] const PointerTool* toolInHand() const;
    /// Whether the tool in hand draws a what-if or tissue region. P, R and O then choose its shape.
    [[nodiscard]] bool isDrawingRegion() const;
    /// Takes up the tool that leads to whatIfRegionDrawn().
    void startWhatIfRegion();
    /// Removes the outline that whatIfRegionDrawn() left.
    void clearWhatIfRegion();

    /// The current view, for paintSceneFigure().
    [[nodiscard]] Scene scene() const;
    /// Where the panes' tissue is, in this widget's coordinates.
    [[nodiscard]] std::vector<PaneGeometry> paneGeometries() const;
    /// Whether tiles are on their way or the view still glides: wait for false before a screenshot.
    [[nodiscard]] bool isLoading() const;

    /// Zoom, rotation, layout, locking, two stains in one pane, and what is shown.
    void addViewActionsTo(QMenu& menu) const;
    /// Moving, drawing tissue in or out, landmarks, and the what-if region.
    void addToolActionsTo(QMenu& menu) const;
    /// The few of both that deserve a button.
    void addActionsTo(QToolBar& bar) const;

Q_SIGNALS:
    /// A click on tissue that no tool took. nodeClicked() follows if a patch is there.
    void clicked(std::size_t slide, stainscope::SlidePoint point);
    void nodeClicked(std::size_t node);
    /// Which tool is in hand.
    void toolChanged();
    void activeSlideChanged();
    /// `edits` replaces the slide's own.
    void editsRequested(std::size_t slide, const stainscope::SlideEdits& edits,
                        const QString& undoText);
    /// `nodes` are the patches of every stain within a region that was drawn on `slide`.
    void whatIfRegionDrawn(std::size_t slide, const std::vector<std::size_t>& nodes);
    /// The user wants to set or correct this slide's µm/px.
    void mppRequested(std::size_t slide);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void keyReleaseEvent(QKeyEvent* event) override;
    void contextMenuEvent(QContextMenuEvent* event) override;

private:
    bool pointerEvent(QEvent& event);
    void showCaptionTip(const QHelpEvent& event);
    void renderFrame();

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace stainscope
