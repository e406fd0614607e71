#pragma once

#include "ui/document/document.h"
#include "viz/graph/shown_graph.h"
#include "viz/view/overlay.h"

#include <QPointer>
#include <QWidget>

#include <array>
#include <memory>
#include <vector>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLabel;
class QPushButton;
class QSlider;

namespace stainscope {

class StackWindow;

/// Chooses what the graph views show, and opens the one in 3D. When the document highlights a pair
/// of stains, it switches the overlay on.
class GraphPanel : public QWidget {
    Q_OBJECT

public:
    explicit GraphPanel(Document& document, QWidget* parent = nullptr);

    void showStack();

Q_SIGNALS:
    /// For CaseViewer::setOverlays().
    void overlaysChanged(const std::vector<std::shared_ptr<const stainscope::Overlay>>& overlays);

private:
    QFormLayout* makeFilters();
    void connectControls();
    void adoptAnalysis();
    void followDocument();
    void rebuild();
    void publish(const std::shared_ptr<const ShownGraph>& graph);
    [[nodiscard]] GraphChoice choice() const;

    Document& document_;
    QLabel* absence_;
    QWidget* controls_;
    QCheckBox* onSlides_;
    QSlider* layer_;
    QComboBox* fold_;
    std::array<QCheckBox*, 3> types_{};
    QSlider* strongest_;
    QLabel* summary_;
    QPushButton* highlight_;
    QPointer<StackWindow> stack_;
    LatestJob job_;
};

} // namespace stainscope
