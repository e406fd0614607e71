#pragma once

#include "viz/graph/shown_graph.h"
#include "viz/stack/section_stack.h"

#include <QWidget>

#include <memory>

namespace stainscope {

/// The graph in 3D, over a stack of sections. Dragging turns it, and a click picks a patch.
/// Making one starts OpenGL, so make it only when it is asked for. Without OpenGL 3.2 it shows a
/// sentence that says so, and its members do nothing.
class StackView : public QWidget {
    Q_OBJECT

public:
    explicit StackView(QWidget* parent = nullptr);
    ~StackView() override;

    [[nodiscard]] bool isAvailable() const { return parts_ != nullptr; }

    /// Either may be null. Both are of the same analysis. A new stack resets the view.
    void setContent(std::shared_ptr<const SectionStack> stack,
                    const std::shared_ptr<const ShownGraph>& graph);
    void resetView();
    [[nodiscard]] StackAspect aspect() const;

Q_SIGNALS:
    // NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): moc renames it.
    void nodePicked(std::size_t node);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void pickAt(QPointF point);

    struct Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace stainscope
