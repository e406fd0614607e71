#pragma once

#include "ui/viewer/landmark_editor.h"
#include "ui/viewer/region_sketch.h"
#include "ui/viewer/view_state.h"

#include <QObject>

#include <optional>
#include <vector>

class QPainter;

namespace stainscope {

enum class Tool { Move, WhatIf, TissueIn, TissueOut, Landmarks };

/// What the left button does to the case: drawing regions and placing landmarks.
class EditTools : public QObject {
    Q_OBJECT

public:
    explicit EditTools(ViewState& state) : state_(state), landmarks_(state.scene().slides) {}

    [[nodiscard]] Tool tool() const { return tool_; }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] bool isDrawing() const { return tool_ != Tool::Move && tool_ != Tool::Landmarks; }
    void setTool(Tool tool);
    /// Also takes up the drawing tool that was used last.
    void setShape(Shape shape);

    /// The left button, while isDrawing().
    void press(const PaneGeometry& pane, QPointF position);
    void move(QPointF position, bool isPressed);
    void release(QPointF position);
    /// Closes a polygon.
    void finish();

    void placeLandmark(const PaneGeometry& pane, QPointF position);
    /// The edit that removes the landmark pair or drawn region that is shown at `position`.
    [[nodiscard]] std::optional<EditRequest> removalAt(const PaneGeometry& pane,
                                                       QPointF position) const;

    /// Drops what is half done or, if nothing is, the tool. False if there was neither.
    bool escape();
    void clearWhatIf();
    /// For another case.
    void reset();

    [[nodiscard]] QString hint() const;
    void paint(QPainter& painter) const;

Q_SIGNALS:
    /// The tool, or anything that paint() shows.
    void changed();
    void editRequested(const stainscope::EditRequest& request);
    void whatIfDrawn(std::size_t slide, const std::vector<std::size_t>& nodes);

private:
    [[nodiscard]] std::optional<PaneGeometry> sketchPane() const;
    void askWhatIf(std::size_t slide, const std::vector<SlidePoint>& outline);

    ViewState& state_;
    Tool tool_ = Tool::Move;
    Tool lastDrawingTool_ = Tool::WhatIf;
    Shape shape_ = Shape::Polygon;
    std::optional<RegionSketch> sketch_;
    LandmarkEditor landmarks_;
    /// By slide: the what-if region, or nothing where it cannot be carried over.
    std::vector<std::vector<SlidePoint>> whatIf_;
};

} // namespace stainscope
