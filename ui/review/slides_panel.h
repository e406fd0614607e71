#pragma once

#include "ui/document/document.h"

#include <QWidget>

namespace stainscope {

/// Each slide of the shown case: its file, its µm/px and where that comes from, and its alignment.
class SlidesPanel : public QWidget {
    Q_OBJECT

public:
    explicit SlidesPanel(const Document& document, QWidget* parent = nullptr);

Q_SIGNALS:
    void mppRequested(std::size_t slide);
    void labelImagesRequested();

private:
    void refresh();
    QWidget* describe(std::size_t index);
    static QString alignmentText(const CaseSlide& slide, bool isReference);

    const Document& document_;
    std::vector<QWidget*> entries_;
};

} // namespace stainscope
