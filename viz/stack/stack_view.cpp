#include "viz/stack/stack_view.h"

#include "viz/graph/graph_figure.h"
#include "viz/stack/stack_actors.h"

#include <QApplication>
#include <QLabel>
#include <QMouseEvent>
#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QVBoxLayout>
#include <QVTKOpenGLNativeWidget.h>
#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkMapper.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>

VTK_MODULE_INIT(vtkRenderingOpenGL2)

namespace stainscope {
namespace {

/// VTK ends the process if it is given less.
bool hasOpenGl(const QSurfaceFormat& format) {
    QOpenGLContext context;
    context.setFormat(format);
    if (!context.create() || context.isOpenGLES() || context.format().version() < std::pair(3, 2))
        return false;
    QOffscreenSurface surface;
    surface.setFormat(context.format());
    surface.create();
    return context.makeCurrent(&surface);
}

} // namespace

struct StackView::Parts {
    QVTKOpenGLNativeWidget* canvas = nullptr;
    QLabel* note = nullptr;
    vtkNew<vtkRenderer> renderer;
    std::shared_ptr<const SectionStack> stack;
    std::vector<Actor> graph;
    QPointF pressedAt;

    void turn(double right, double up, double zoom) {
        vtkCamera* camera = renderer->GetActiveCamera();
        camera->Azimuth(right);
        camera->Elevation(up);
        camera->OrthogonalizeViewUp();
        camera->Dolly(zoom);
        renderer->ResetCameraClippingRange();
        canvas->renderWindow()->Render();
    }
};

StackView::StackView(QWidget* parent) : QWidget(parent) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    auto* note = new QLabel;
    note->setTextFormat(Qt::PlainText);
    note->setWordWrap(true);
    note->setMargin(6);
    layout->addWidget(note);
    if (!hasOpenGl(QVTKOpenGLNativeWidget::defaultFormat())) {
        note->setAlignment(Qt::AlignCenter);
        note->setText(
            tr("The 3D view needs OpenGL 3.2, which this display does not offer. The same "
               "graph can be shown over the slides."));
        return;
    }
    // Edges within a slide lie exactly on its picture.
    vtkMapper::SetResolveCoincidentTopologyToPolygonOffset();
    parts_ = std::make_unique<Parts>();
    parts_->note = note;
    parts_->canvas = new QVTKOpenGLNativeWidget;
    parts_->canvas->setFormat(QVTKOpenGLNativeWidget::defaultFormat());
    parts_->canvas->setAccessibleName(tr("Stack of sections"));
    parts_->canvas->installEventFilter(this);
    parts_->renderer->SetBackground(1, 1, 1);
    parts_->canvas->renderWindow()->AddRenderer(parts_->renderer);
    layout->insertWidget(0, parts_->canvas, 1);
    setFocusProxy(parts_->canvas);
}

StackView::~StackView() {
    if (parts_)
        parts_->canvas->removeEventFilter(this);
}

void StackView::setContent(std::shared_ptr<const SectionStack> stack,
                           const std::shared_ptr<const ShownGraph>& graph) {
    if (!parts_)
        return;
    for (const Actor& actor : std::exchange(parts_->graph, {}))
        parts_->renderer->RemoveActor(actor);
    parts_->note->clear();
    if (stack != parts_->stack) {
        parts_->renderer->RemoveAllViewProps();
        for (std::size_t slide = 0; stack && slide < stack->pictures.size(); ++slide)
            parts_->renderer->AddActor(sectionActor(*stack, slide));
        parts_->stack = std::move(stack);
        resetView();
    }
    if (parts_->stack && graph) {
        auto [actors, edgesDrawn] = graphActors(*parts_->stack, *graph);
        parts_->graph = std::move(actors);
        for (const Actor& actor : parts_->graph)
            parts_->renderer->AddActor(actor);
        const QString summary = graphSummary(*graph);
        parts_->note->setText(
            edgesDrawn < graph->edgeCount
                ? tr("%1. The strongest %L2 are drawn.").arg(summary).arg(edgesDrawn)
                : summary);
    }
    parts_->turn(0, 0, 1);
}

void StackView::resetView() {
    if (!parts_)
        return;
    vtkCamera* camera = parts_->renderer->GetActiveCamera();
    camera->SetFocalPoint(0, 0, 0);
    camera->SetPosition(StackAspect().towardsViewer.data());
    camera->SetViewUp(StackAspect().up.data());
    camera->SetViewAngle(20);
    parts_->renderer->ResetCamera();
    parts_->turn(0, 0, 1.1);
}

StackAspect StackView::aspect() const {
    StackAspect aspect;
    if (parts_) {
        vtkCamera* camera = parts_->renderer->GetActiveCamera();
        camera->GetViewPlaneNormal(aspect.towardsViewer.data());
        camera->GetViewUp(aspect.up.data());
    }
    return aspect;
}

void StackView::pickAt(QPointF point) {
    const double ratio = parts_->canvas->effectiveDevicePixelRatio();
    const auto atDepth = [&](double depth) {
        const double x = point.x() * ratio;
        const double y = (parts_->canvas->height() - point.y()) * ratio;
        parts_->renderer->SetDisplayPoint(x, y, depth);
        parts_->renderer->DisplayToWorld();
        const double* world = parts_->renderer->GetWorldPoint();
        return StackPoint{world[0] / world[3], world[1] / world[3], world[2] / world[3]};
    };
    if (const auto node =
            parts_->stack ? parts_->stack->pick(atDepth(0), atDepth(1)) : std::nullopt)
        Q_EMIT nodePicked(*node);
}

bool StackView::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() == QEvent::MouseButtonPress)
        parts_->pressedAt = static_cast<QMouseEvent*>(event)->position();
    if (event->type() == QEvent::MouseButtonRelease) {
        const auto* release = static_cast<QMouseEvent*>(event);
        const QPointF moved = release->position() - parts_->pressedAt;
        if (release->button() == Qt::LeftButton && moved.manhattanLength() < 4)
            pickAt(release->position());
    }
    if (event->type() != QEvent::KeyPress)
        return false;
    // VTK's own keys are for developers: wireframe, stereo, exit.
    constexpr double degrees = 8;
    switch (static_cast<QKeyEvent*>(event)->key()) {
    case Qt::Key_Left:
        parts_->turn(degrees, 0, 1);
        break;
    case Qt::Key_Right:
        parts_->turn(-degrees, 0, 1);
        break;
    case Qt::Key_Up:
        parts_->turn(0, -degrees, 1);
        break;
    case Qt::Key_Down:
        parts_->turn(0, degrees, 1);
        break;
    case Qt::Key_Plus:
    case Qt::Key_Equal:
        parts_->turn(0, 0, 1.2);
        break;
    case Qt::Key_Minus:
        parts_->turn(0, 0, 1 / 1.2);
        break;
    case Qt::Key_Home:
        resetView();
        break;
    case Qt::Key_Tab:
    case Qt::Key_Backtab:
        return false;
    default:
        event->ignore();
    }
    return true;
}

} // namespace stainscope

// Kept out of the library's shared moc file, so that the command line does not load VTK.
#include "moc_stack_view.cpp" // NOLINT(bugprone-suspicious-include)
