#pragma once

#include "viz/view/scene.h"

#include <QCoreApplication>

#include <optional>
#include <vector>

class QPainter;

namespace stainscope {

/// New edits for one slide, to go on the undo stack.
struct EditRequest {
    std::size_t slide = 0;
    SlideEdits edits;
    QString undoText;
};

/// Places and removes landmark pairs: one spot on the reference slide, and the same on another.
class LandmarkEditor {
    Q_DECLARE_TR_FUNCTIONS(LandmarkEditor)

public:
    explicit LandmarkEditor(const CaseSlides& slides) : slides_(slides.slides) {}

    /// The two halves of a pair may come in either order. The second gives the edit.
    std::optional<EditRequest> click(const PaneGeometry& pane, QPointF position);
    /// The edit that removes the pair at `position`, if there is one.
    [[nodiscard]] std::optional<EditRequest> removalAt(const PaneGeometry& pane,
                                                       QPointF position) const;
    /// Forgets half a pair. False if there was none.
    bool cancel();

    [[nodiscard]] QString hint() const;
    void paint(QPainter& painter, const PaneGeometry& pane) const;

private:
    struct Mark {
        /// The slide whose edits hold the pair, and its place among them.
        std::size_t owner = 0;
        std::size_t index = 0;
        SlidePoint point;
    };

    [[nodiscard]] std::size_t reference() const { return referenceOf(slides_); }
    [[nodiscard]] std::vector<Mark> marksOn(std::size_t slide) const;
    [[nodiscard]] std::optional<Mark> markAt(const PaneGeometry& pane, QPointF position) const;
    [[nodiscard]] QString stainOf(std::size_t slide) const;

    const std::vector<CaseSlide>& slides_;
    std::optional<Mark> firstHalf_;
};

} // namespace stainscope
