#pragma once

#include "ui/annotations/annotation_layer.h"
#include "ui/viewer/pointer_tool.h"
#include "ui/viewer/region_sketch.h"

#include <QCoreApplication>

#include <optional>
#include <string>
#include <utility>

namespace stainscope {

/// Draws one shape and then gives way to Move, as in QuPath. Enter does at the middle of the active
/// pane what a click does at the pointer.
class DrawingTool : public PointerTool {
    Q_DECLARE_TR_FUNCTIONS(DrawingTool)

public:
    /// Without a shape it places points, and stays in hand. Without a class, the layer's is taken.
    DrawingTool(AnnotationLayer& layer, std::optional<Shape> shape,
                std::optional<std::string> className = {})
        : layer_(layer), shape_(shape), className_(std::move(className)) {}

    [[nodiscard]] std::optional<Shape> shape() const { return shape_; }

    bool press(const PanePointer& pointer) override;
    void drag(const PanePointer& pointer) override;
    void release(const PanePointer& pointer) override;
    bool click(const PanePointer& pointer) override;
    bool doubleClick(const PanePointer& pointer) override;
    void hover(const PanePointer& pointer) override;
    bool key(const QKeyEvent& event) override;
    void abandon() override { sketch_.reset(); }

    [[nodiscard]] QString hint() const override;
    void paint(QPainter& painter, const PaneGeometry& pane) const override;

private:
    [[nodiscard]] bool canDrawOn(std::size_t slide) const;
    [[nodiscard]] std::optional<PaneGeometry> sketchPane() const;
    [[nodiscard]] const std::string& className() const;
    void enter();
    void placePoint(const PanePointer& pointer);
    void finish(const PaneGeometry& pane);
    void add(std::size_t slide, Roi roi);

    AnnotationLayer& layer_;
    std::optional<Shape> shape_;
    std::optional<std::string> className_;
    std::optional<RegionSketch> sketch_;
    /// Whether the keys were used last, and not the pointer.
    bool isByKeys_ = false;
};

} // namespace stainscope
