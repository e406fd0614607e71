#pragma once

#include "ui/document/document.h"
#include "viz/view/overlay.h"

#include <QCheckBox>
#include <QLabel>
#include <QWidget>

#include <memory>

namespace stainscope {

/// Switches K-MIL's graph on and off. It hides while the document's analysis has none.
class NeighbourPanel : public QWidget {
    Q_OBJECT

public:
    explicit NeighbourPanel(Document& document, QWidget* parent = nullptr);

Q_SIGNALS:
    /// Null if there is none.
    void overlayChanged(const std::shared_ptr<const stainscope::Overlay>& overlay);

private:
    void rebuild();

    Document& document_;
    QCheckBox* onSlides_;
    QLabel* summary_;
    LatestJob job_;
};

} // namespace stainscope
