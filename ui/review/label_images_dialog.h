#pragma once

#include "ui/document/document.h"

#include <QDialog>
#include <QVBoxLayout>

namespace stainscope {

/// The label and macro photographs of the shown case's slides. Nothing else reads them.
class LabelImagesDialog : public QDialog {
    Q_OBJECT

public:
    LabelImagesDialog(const Document& document, QWidget* parent);

private:
    void addSlide(const CaseSlide& slide, JobQueue& jobs);

    QVBoxLayout* slides_ = new QVBoxLayout;
};

} // namespace stainscope
