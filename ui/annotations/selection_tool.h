#pragma once

#include "ui/annotations/annotation_layer.h"
#include "ui/annotations/picking.h"
#include "ui/viewer/pointer_tool.h"

#include <QCoreApplication>

#include <optional>
#include <string>

namespace stainscope {

/// Selects, moves and reshapes annotations, on their own stain or on any other.
class SelectionTool : public PointerTool {
    Q_DECLARE_TR_FUNCTIONS(SelectionTool)

public:
    explicit SelectionTool(AnnotationLayer& layer) : layer_(layer), set_(layer.set()) {}

    bool press(const PanePointer& pointer) override;
    void drag(const PanePointer& pointer) override;
    void release(const PanePointer& pointer) override;
    bool click(const PanePointer& pointer) override;
    bool doubleClick(const PanePointer& pointer) override;
    bool key(const QKeyEvent& event) override;
    void addToContextMenu(QMenu& menu, const PanePointer& pointer) override;
    void abandon() override { drag_.reset(); }

    [[nodiscard]] std::optional<Qt::CursorShape> cursor(const PanePointer& pointer) const override;
    void paint(QPainter& painter, const PaneGeometry& pane) const override;

private:
    struct Drag {
        std::size_t slide = 0;
        SlidePoint from;
        SlidePoint to;
        /// Of the selected annotation. Without one, all that are selected move.
        std::optional<std::size_t> vertex{};
    };

    /// Null unless it is the only one selected, and neither hidden nor locked.
    [[nodiscard]] const Annotation* reshapable() const;
    [[nodiscard]] std::optional<std::size_t> vertexUnder(const PanePointer& pointer) const;
    [[nodiscard]] bool grabsSelection(const PanePointer& pointer) const;
    /// What the drag makes of its shape.
    void follow(Annotation& annotation, const Drag& drag) const;
    void commit(const Drag& drag);
    /// Takes the next of the handles that the active pane shows, and after the last none.
    void takeNextHandle(const PaneGeometry& pane);
    void nudge(const PaneGeometry& pane, QPointF offset);
    [[nodiscard]] std::optional<Handle> handleTaken(const PaneGeometry& pane) const;
    bool removeVertexAt(const PanePointer& pointer);
    void select(const Annotation& annotation, const PanePointer& pointer);

    AnnotationLayer& layer_;
    AnnotationSet& set_;
    std::optional<Drag> drag_;
    /// The vertex that the keys move, while this annotation stays selected.
    std::string takenFrom_;
    std::size_t taken_ = 0;
};

} // namespace stainscope
