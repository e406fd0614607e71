#pragma once

#include "core/pipeline/measure/focus_score.h"
#include "viz/view/overlay.h"

#include <QString>

#include <vector>

namespace stainscope {

/// Writes each focus's number and lymphocytes beside it, and dots the lymphocytes that were counted
/// when the view is close enough. On the scored slide only.
class FocusLabels : public Overlay {
public:
    FocusLabels(FocusScore score, double mpp);

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override;

private:
    FocusScore score_;
    double mpp_;
};

} // namespace stainscope
