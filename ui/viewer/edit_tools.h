#pragma once

#include "ui/viewer/landmark_editor.h"
#include "ui/viewer/pointer_tool.h"
#include "ui/viewer/region_sketch.h"
#include "ui/viewer/view_state.h"

#include <QObject>

#include <memory>
#include <optional>
#include <vector>

class QPainter;

namespace stainscope {

/// TakenUp is a feature's own PointerTool.
enum class Tool { Move, WhatIf, TissueIn, TissueOut, Landmarks, TakenUp };

/// What the left button does to the case: drawing regions and placing landmarks.
class EditTools : public QObject {
    Q_OBJECT

public:
    explicit EditTools(ViewState& state) : state_(state), landmarks_(state.scene().slides) {}

    [[nodiscard]] Tool tool() const { return tool_; }
    [[nodiscard]] Shape shape() const { return shape_; }
    [[nodiscard]] bool isDrawing() const {
        return tool_ == Tool::WhatIf || tool_ == Tool::TissueIn || tool_ == Tool::TissueOut;
    }
    void setTool(Tool tool);
    void setShape(Shape shape);

    void add(std::shared_ptr<PointerTool> tool) { added_.push_back(std::move(tool)); }
    void takeUp(std::shared_ptr<PointerTool> tool);
    [[nodiscard]] const PointerTool* inHand() const { return inHand_.get(); }
    /// The features' tools, in the order in which they are asked.
    [[nodiscard]] std::vector<std::shared_ptr<PointerTool>> listening() const;
    /// The first of them whose `handler` takes `input`. Null if none does.
    std::shared_ptr<PointerTool> offer(auto handler, const auto& input) const {
        for (const auto& tool : listening())
            if ((*tool.*handler)(input))
                return tool;
        return nullptr;
    }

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
    void toolChanged();
    void editRequested(const stainscope::EditRequest& request);
    void whatIfDrawn(std::size_t slide, const std::vector<std::size_t>& nodes);

private:
    void change(Tool tool, std::shared_ptr<PointerTool> inHand);
    [[nodiscard]] std::optional<PaneGeometry> sketchPane() const;
    void askWhatIf(std::size_t slide, const std::vector<SlidePoint>& outline);

    ViewState& state_;
    Tool tool_ = Tool::Move;
    std::shared_ptr<PointerTool> inHand_;
    std::vector<std::shared_ptr<PointerTool>> added_;
    Shape shape_ = Shape::Polygon;
    std::optional<RegionSketch> sketch_;
    LandmarkEditor landmarks_;
    /// By slide: the what-if region, or nothing where it cannot be carried over.
    std::vector<std::vector<SlidePoint>> whatIf_;
};

} // namespace stainscope
