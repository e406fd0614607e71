#include "ui/review/label_images_dialog.h"

#include "core/slide/label_images.h"
#include "ui/widgets/scrolled.h"
#include "ui/widgets/text.h"

#include <QDialogButtonBox>

namespace stainscope {

LabelImagesDialog::LabelImagesDialog(const Document& document, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Label and macro images"));
    resize(820, 600);
    for (const CaseSlide& slide : document.slides().slides) {
        if (slide.slide)
            addSlide(slide, document.jobs());
    }
    slides_->addStretch();
    auto* content = new QWidget;
    content->setLayout(slides_);

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(
        paragraph(tr("These may name the patient. No export holds them."), TextRole::Faint));
    layout->addWidget(scrolled(content), 1);
    layout->addWidget(buttons);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&document, &Document::caseChanged, this, &QDialog::reject);
}

void LabelImagesDialog::addSlide(const CaseSlide& slide, JobQueue& jobs) {
    const QString stain = QString::fromStdString(slide.entry.stain);
    QLabel* status = paragraph(tr("Reading…"), TextRole::Faint);
    auto* row = new QHBoxLayout;
    slides_->addWidget(plainLabel(stain, TextRole::Heading));
    slides_->addWidget(status);
    slides_->addLayout(row);

    const auto show = [=, this](const std::vector<QImage>& images) {
        showText(status, images.empty() ? tr("This slide has none.") : QString());
        for (const QImage& image : images) {
            QPixmap shown =
                QPixmap::fromImage(image.scaled(QSize(480, 240) * devicePixelRatio(),
                                                Qt::KeepAspectRatio, Qt::SmoothTransformation));
            shown.setDevicePixelRatio(devicePixelRatio());
            auto* picture = new QLabel;
            picture->setObjectName("labelImage");
            picture->setAccessibleName(tr("A photograph of the %1 slide").arg(stain));
            picture->setPixmap(shown);
            row->addWidget(picture);
        }
        row->addStretch();
    };
    jobs.start(
        Lane::Read, {}, this,
        [path = slide.slide->info().path](const Progress&) { return readLabelImages(path); }, show,
        [status](const QString& problem) { status->setText(problem); });
}

} // namespace stainscope
