#pragma once

#include "core/pipeline/patch_facts.h"
#include "ui/review/patch_strip.h"
#include "viz/view/heatmap.h"

#include <QToolButton>
#include <QWidget>

#include <memory>

namespace stainscope {

/// The highest or the lowest patches of the heatmap on screen.
class Gallery : public QWidget {
    Q_OBJECT

public:
    explicit Gallery(Document& document, QWidget* parent = nullptr);

    /// Of the document's analysis. May be null.
    void setHeatmap(std::shared_ptr<const Heatmap> heatmap);
    void step(int offset) { strip_->step(offset); }
    void switchEnd();

private:
    void refresh();

    std::shared_ptr<const Heatmap> heatmap_;
    QToolButton* highest_ = new QToolButton;
    QToolButton* lowest_ = new QToolButton;
    PatchStrip* strip_;
};

} // namespace stainscope
