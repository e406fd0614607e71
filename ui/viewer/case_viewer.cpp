#include "ui/viewer/case_viewer.h"

#include "ui/viewer/overlay_layers.h"
#include "ui/viewer/pane_controls.h"
#include "ui/viewer/pane_notes.h"
#include "ui/viewer/pointer_input.h"
#include "ui/viewer/screen_tiles.h"
#include "ui/viewer/viewer_actions.h"
#include "ui/widgets/text.h"
#include "viz/view/legend.h"
#include "viz/view/scene_painter.h"
#include "viz/view/text_line.h"

#include <QGestureEvent>
#include <QMenu>
#include <QPainter>
#include <QToolBar>
#include <QToolTip>

#include <cmath>
#include <utility>

namespace stainscope {

struct CaseViewer::Parts {
    explicit Parts(CaseViewer& viewer) : actions(viewer, state, navigator, tools) {}

    ViewState state;
    Navigator navigator{state};
    EditTools tools{state};
    PointerInput pointer{state, navigator, tools};
    ViewerActions actions;
    ScreenTiles tiles;
    OverlayLayers layers;
    std::size_t activeSlide = 0;

    /// All but what follows the pointer, so that moving the pointer costs one copy.
    QImage frame;
    bool isFrameStale = true;
};

CaseViewer::CaseViewer(QWidget* parent) : QWidget(parent) {
    parts_ = std::make_unique<Parts>(*this);
    setAccessibleName(tr("Slide viewer"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(240, 180);
    setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Expanding);
    grabGesture(Qt::PinchGesture);

    const auto redraw = [this] {
        parts_->isFrameStale = true;
        update();
    };
    connect(&parts_->state, &ViewState::changed, this, redraw);
    connect(&parts_->tiles, &ScreenTiles::tilesArrived, this, redraw);
    connect(&parts_->tools, &EditTools::changed, this, [this] {
        setCursor(parts_->pointer.cursor());
        update();
    });
    connect(&parts_->tools, &EditTools::editRequested, this, [this](const EditRequest& request) {
        Q_EMIT editsRequested(request.slide, request.edits, request.undoText);
    });
    connect(&parts_->tools, &EditTools::whatIfDrawn, this, &CaseViewer::whatIfRegionDrawn);
    connect(&parts_->tools, &EditTools::toolChanged, this, &CaseViewer::toolChanged);
    connect(&parts_->state, &ViewState::laidOut, this, [this] {
        if (std::exchange(parts_->activeSlide, activeSlide()) != activeSlide())
            Q_EMIT activeSlideChanged();
    });
    connect(&parts_->pointer, &PointerInput::clicked, this, &CaseViewer::clicked);
    connect(&parts_->pointer, &PointerInput::nodeClicked, this, &CaseViewer::nodeClicked);
    connect(&parts_->pointer, &PointerInput::mppRequested, this, &CaseViewer::mppRequested);
    connect(&parts_->actions, &ViewerActions::mppRequested, this, &CaseViewer::mppRequested);
}

CaseViewer::~CaseViewer() = default;

void CaseViewer::setCase(CaseSlides slides) {
    const bool isNew = parts_->state.setCase(std::move(slides));
    parts_->tiles.setSlides(parts_->state.scene().slides, isNew);
    if (isNew) {
        parts_->layers = {};
        parts_->pointer.abandon();
        parts_->tools.reset();
    }
    QStringList panes;
    for (const Pane& pane : parts_->state.scene().panes)
        panes << paneDescription(parts_->state.scene(), pane, 0);
    setAccessibleDescription(panes.join('\n'));
}

void CaseViewer::setPatches(std::shared_ptr<const CasePatches> patches) {
    parts_->state.setPatches(std::move(patches));
}

void CaseViewer::setHeatmap(std::shared_ptr<const Heatmap> heatmap) {
    parts_->state.setHeatmap(std::move(heatmap));
}

void CaseViewer::setHeatmapStyle(HeatmapStyle style) {
    parts_->state.changeScene([&](Scene& shown) { shown.heatmapStyle = style; });
}

void CaseViewer::setSelectedNode(std::optional<std::size_t> node) {
    parts_->state.changeScene([&](Scene& shown) { shown.selectedNode = node; });
}

void CaseViewer::setOverlays(std::vector<std::shared_ptr<const Overlay>> overlays) {
    parts_->layers.set("graph", std::move(overlays), 0);
    parts_->state.changeScene([&](Scene& shown) { shown.overlays = parts_->layers.stacked(); });
}

void CaseViewer::setOverlay(const std::string& layer, std::shared_ptr<const Overlay> overlay,
                            int height) {
    parts_->layers.set(layer, {std::move(overlay)}, height);
    parts_->state.changeScene([&](Scene& shown) { shown.overlays = parts_->layers.stacked(); });
}

void CaseViewer::setStainView(std::shared_ptr<const StainView> view) {
    parts_->state.changeScene([&](Scene& shown) { shown.stainView = std::move(view); });
}

void CaseViewer::centreOn(std::size_t slide, const SlideRect& area) {
    parts_->navigator.centreOn(slide, area);
}

void CaseViewer::setCamera(std::size_t slide, const Camera& camera) {
    if (slide < parts_->state.slides().size())
        parts_->state.setCamera(slide, camera);
}

std::size_t CaseViewer::activeSlide() const {
    return parts_->state.options().activeSlide;
}

void CaseViewer::setActiveSlide(std::size_t slide) {
    parts_->state.activate(slide);
}

void CaseViewer::addPointerTool(std::shared_ptr<PointerTool> tool) {
    parts_->tools.add(std::move(tool));
}

void CaseViewer::takeUp(std::shared_ptr<PointerTool> tool) {
    parts_->tools.takeUp(std::move(tool));
}

const PointerTool* CaseViewer::toolInHand() const {
    return parts_->tools.inHand();
}

bool CaseViewer::isDrawingRegion() const {
    return parts_->tools.isDrawing();
}

void CaseViewer::centreOnNode(std::size_t node) {
    parts_->navigator.centreOnNode(node);
}

void CaseViewer::startWhatIfRegion() {
    parts_->tools.setTool(Tool::WhatIf);
    setFocus();
}

void CaseViewer::clearWhatIfRegion() {
    parts_->tools.clearWhatIf();
}

Scene CaseViewer::scene() const {
    return parts_->state.scene();
}

std::vector<PaneGeometry> CaseViewer::paneGeometries() const {
    return parts_->state.scene().geometries();
}

bool CaseViewer::isLoading() const {
    return isVisible() &&
           (parts_->isFrameStale || parts_->tiles.isLoading() || parts_->navigator.isGliding());
}

void CaseViewer::addViewActionsTo(QMenu& menu) const {
    menu.addActions(parts_->actions.view());
}

void CaseViewer::addToolActionsTo(QMenu& menu) const {
    menu.addActions(parts_->actions.tools());
}

void CaseViewer::addActionsTo(QToolBar& bar) const {
    bar.addActions(parts_->actions.forToolBar());
}

void CaseViewer::renderFrame() {
    const Scene& shown = parts_->state.scene();
    ScreenTiles& tiles = parts_->tiles;
    const ViewColours colours =
        palette().window().color().lightness() < 128 ? ViewColours::dark() : ViewColours::light();
    const double ratio = devicePixelRatio();
    const QSize pixels(qCeil(width() * ratio), qCeil(height() * ratio));
    if (parts_->frame.size() != pixels)
        parts_->frame = QImage(pixels, QImage::Format_RGB32);
    tiles.setFrameSize(pixels);
    tiles.setColours(shown.slides, tileColoursOf(shown));
    parts_->frame.setDevicePixelRatio(ratio);
    parts_->frame.fill(colours.caption);

    QPainter painter(&parts_->frame);
    painter.setFont(font());
    const auto supply = [&](double delay) {
        return [&, delay](std::size_t slide, const PixelMesh& mesh) {
            return tiles.take(slide, mesh, delay);
        };
    };
    const auto notes = [&](const Pane& pane) {
        return paneNotes(shown, pane, tiles.damagedTileCount(pane.slide));
    };
    paintPanes(painter, shown, {colours, supply(0), notes, captionHeight});
    constexpr double afterThePanes = 2e6;
    paintPaneControls(painter, parts_->state, supply(afterThePanes), colours,
                      palette().highlight().color());
    tiles.endFrame();

    const QRectF footer(0, height() - legendHeight, width(), legendHeight);
    if (shown.hasLegend())
        paintSceneLegend(painter, footer, shown, colours);
    else if (!shown.panes.empty())
        TextLine(painter, footer.adjusted(8, 0, -8, 0))
            .write(tr("Drag to pan · scroll to zoom · Shift+drag to turn"), colours.faintText);
    parts_->isFrameStale = false;
}

void CaseViewer::paintEvent(QPaintEvent* /*event*/) {
    if (parts_->isFrameStale)
        renderFrame();
    QPainter painter(this);
    painter.drawImage(0, 0, parts_->frame);
    painter.setRenderHint(QPainter::Antialiasing);
    parts_->tools.paint(painter);
    if (const std::optional<QPointF> pointer = parts_->pointer.position())
        paintLinkedCursor(painter, parts_->state, *pointer);
    paintHint(painter, rect().adjusted(0, 0, 0, -qRound(legendHeight)), parts_->tools.hint());
}

void CaseViewer::resizeEvent(QResizeEvent* /*event*/) {
    parts_->state.setSize(size() - QSize(0, qRound(legendHeight)));
}

bool CaseViewer::pointerEvent(QEvent& event) {
    PointerInput& pointer = parts_->pointer;
    switch (event.type()) {
    case QEvent::MouseButtonPress:
        pointer.press(static_cast<QMouseEvent&>(event));
        return true;
    case QEvent::MouseMove:
        pointer.move(static_cast<QMouseEvent&>(event));
        return true;
    case QEvent::MouseButtonRelease:
        pointer.release(static_cast<QMouseEvent&>(event));
        return true;
    case QEvent::MouseButtonDblClick:
        pointer.doubleClick(static_cast<QMouseEvent&>(event));
        return true;
    case QEvent::Leave:
        pointer.leave();
        return true;
    case QEvent::Wheel:
        parts_->navigator.wheel(static_cast<QWheelEvent&>(event));
        return true;
    case QEvent::NativeGesture:
        parts_->navigator.trackpadGesture(static_cast<QNativeGestureEvent&>(event));
        return true;
    case QEvent::Gesture:
        if (const auto* pinch = qobject_cast<QPinchGesture*>(
                static_cast<QGestureEvent&>(event).gesture(Qt::PinchGesture)))
            parts_->navigator.pinch(*pinch, mapFromGlobal(pinch->centerPoint()));
        return true;
    default:
        return false;
    }
}

bool CaseViewer::event(QEvent* event) {
    // Making the actions sends events before the parts are complete.
    if (!parts_)
        return QWidget::event(event);
    if (pointerEvent(*event)) {
        setCursor(parts_->pointer.cursor());
        update();
        return true;
    }
    switch (event->type()) {
    case QEvent::ToolTip:
        showCaptionTip(static_cast<QHelpEvent&>(*event));
        return true;
    case QEvent::FocusOut:
        parts_->pointer.setSpaceHeld(false);
        break;
    case QEvent::PaletteChange:
    case QEvent::FontChange:
    case QEvent::DevicePixelRatioChange:
        parts_->isFrameStale = true;
        break;
    default:
        break;
    }
    return QWidget::event(event);
}

void CaseViewer::showCaptionTip(const QHelpEvent& event) {
    const Scene& shown = parts_->state.scene();
    const std::optional<std::size_t> index = parts_->state.paneAt(event.pos());
    if (!index || !shown.captionOf(*index).contains(event.pos())) {
        QToolTip::hideText();
        return;
    }
    const Pane& pane = shown.panes[*index];
    const QString text =
        maximiseButton(shown, *index).contains(event.pos())
            ? tr("Maximise or restore this pane (X)")
            : paneDescription(shown, pane, parts_->tiles.damagedTileCount(pane.slide));
    QToolTip::showText(event.globalPos(), plainToolTip(text), this);
}

void CaseViewer::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key == Qt::Key_Space) {
        parts_->pointer.setSpaceHeld(true);
        setCursor(parts_->pointer.cursor());
    } else if (parts_->tools.offer(&PointerTool::key, *event)) {
        update();
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        parts_->tools.finish();
    } else if (!(key == Qt::Key_Escape ? parts_->tools.escape()
                                       : parts_->navigator.arrowKey(*event))) {
        QWidget::keyPressEvent(event);
    }
}

void CaseViewer::keyReleaseEvent(QKeyEvent* event) {
    if (event->key() != Qt::Key_Space || event->isAutoRepeat()) {
        QWidget::keyReleaseEvent(event);
        return;
    }
    parts_->pointer.setSpaceHeld(false);
    setCursor(parts_->pointer.cursor());
}

void CaseViewer::contextMenuEvent(QContextMenuEvent* event) {
    const std::optional<std::size_t> index = parts_->state.paneAt(event->pos());
    if (!index)
        return;
    const PaneGeometry pane = parts_->state.scene().geometryOf(*index);
    parts_->state.changeOptions([&](ViewOptions& options) { options.activeSlide = pane.slide; });

    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    if (const std::optional<EditRequest> removal = parts_->tools.removalAt(pane, event->pos())) {
        menu->addAction(withoutMnemonic(removal->undoText), this,
                        [this, removal] { Q_EMIT parts_->tools.editRequested(*removal); });
        menu->addSeparator();
    }
    for (const auto& tool : parts_->tools.listening())
        tool->addToContextMenu(*menu, {pane, event->pos(), event->modifiers()});
    menu->addActions(parts_->actions.forPane());
    menu->popup(event->globalPos());
}

} // namespace stainscope
