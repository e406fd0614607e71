#pragma once

#include "ui/document/document.h"

#include <QColor>
#include <QListWidget>

#include <memory>
#include <optional>
#include <vector>

namespace stainscope {

struct Thumbnail {
    std::size_t node = 0;
    /// To show the node's place on this slide instead of the node itself.
    std::optional<std::size_t> slide;
    /// Below the stain's name.
    QString caption;
    QString toolTip;
    /// Of the picture's frame, if it has one.
    QColor frame;
};

/// Pictures of the shown case's patches, loaded in the background. A click shows the tissue behind
/// one. It is as high as its pictures need.
class PatchStrip : public QListWidget {
    Q_OBJECT

public:
    enum class Flow { OneRow, Wrapping };

    PatchStrip(Document& document, const QString& accessibleName, int side, Flow flow);

    /// Their nodes are those of the document's analysis.
    void setThumbnails(std::vector<Thumbnail> thumbnails);
    /// Those of any analysis of the shown case. Unless it is the document's, a click only leads to
    /// chosen().
    void setThumbnails(std::vector<Thumbnail> thumbnails, std::shared_ptr<const Analysis> analysis);
    /// Reveals the patch `offset` places from the last one chosen here.
    void step(int offset);
    [[nodiscard]] bool shows(std::size_t node) const;
    /// Whether any picture is still to come.
    [[nodiscard]] bool isLoading() const { return missing_ > 0; }

Q_SIGNALS:
    void chosen(std::size_t node);

protected:
    void resizeEvent(QResizeEvent* event) override;
    void showEvent(QShowEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    void loadPictures();
    void setPicture(int row, const QImage& picture);
    void fitHeight();
    void reveal(int row);
    void markSelectedNode();

    Document& document_;
    std::shared_ptr<const Analysis> analysis_;
    std::vector<Thumbnail> thumbnails_;
    int lastChosen_ = -1;
    std::size_t missing_ = 0;
    /// Tells pictures of earlier thumbnails, which may still arrive, from those of these.
    int generation_ = 0;
    LatestJob loading_;
};

} // namespace stainscope
