#include "ui/review/slides_panel.h"

#include "core/io/files.h"
#include "ui/widgets/text.h"

#include <QPushButton>
#include <QVBoxLayout>

#include <utility>

namespace stainscope {

SlidesPanel::SlidesPanel(const Document& document, QWidget* parent)
    : QWidget(parent), document_(document) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(14);
    layout->setAlignment(Qt::AlignTop);
    auto* labels = new QPushButton(tr("Show label and macro images…"));
    layout->addWidget(labels);
    connect(labels, &QPushButton::clicked, this, &SlidesPanel::labelImagesRequested);
    connect(&document, &Document::slidesChanged, this, &SlidesPanel::refresh);
}

void SlidesPanel::refresh() {
    for (QWidget* entry : std::exchange(entries_, {})) {
        entry->hide();
        entry->deleteLater();
    }
    for (std::size_t index = 0; index < document_.slides().slides.size(); ++index)
        layout()->addWidget(entries_.emplace_back(describe(index)));
}

QString SlidesPanel::alignmentText(const CaseSlide& slide, bool isReference) {
    if (isReference)
        return tr("The reference for alignment");
    if (!slide.aligned)
        return tr("Not aligned yet");
    if (!slide.mpp)
        return tr("Aligned");
    return tr("Aligned to about %1 µm").arg(qRound(slide.alignment.errorMicrons()));
}

QWidget* SlidesPanel::describe(std::size_t index) {
    const CaseSlide& slide = document_.slides().slides[index];
    auto* entry = new QWidget;
    auto* layout = new QVBoxLayout(entry);
    layout->setContentsMargins({});
    layout->setSpacing(2);
    auto* heading = new QHBoxLayout;
    heading->addWidget(paragraph(QString::fromStdString(slide.entry.stain), TextRole::Heading), 1);
    layout->addLayout(heading);

    if (!slide.slide) {
        layout->addWidget(
            slide.problem.empty()
                ? paragraph(tr("Features only, with no slide."), TextRole::Faint)
                : paragraph(QString::fromStdString(slide.problem), TextRole::Warning));
        return entry;
    }

    auto* setScale = new QPushButton(tr("Set µm/px…"));
    connect(setScale, &QPushButton::clicked, this, [this, index] { Q_EMIT mppRequested(index); });
    heading->addWidget(setScale);
    const QString source = QString::fromStdString(slide.mppSource);
    const QString scale = slide.mpp ? tr("%1 µm/px").arg(QString::number(*slide.mpp, 'g', 4))
                                    : tr("No µm/px, which analysis needs");
    layout->addWidget(paragraph(source.isEmpty() ? scale : tr("%1 (%2)").arg(scale, source)));
    if (const auto& slides = document_.slides().slides; slides.size() > 1) {
        const std::string& doubt = slide.alignment.doubt();
        layout->addWidget(doubt.empty()
                              ? paragraph(alignmentText(slide, index == referenceOf(slides)))
                              : paragraph(QString::fromStdString(doubt), TextRole::Warning));
    }

    const SlideInfo& info = slide.slide->info();
    QLabel* file =
        paragraph(tr("%L1 × %L2 px, %3\n%4")
                      .arg(info.levels.front().width)
                      .arg(info.levels.front().height)
                      .arg(QString::fromStdString(info.format), toQString(info.path.filename())),
                  TextRole::Faint);
    file->setToolTip(plainToolTip(toQString(info.path)));
    layout->addWidget(file);
    return entry;
}

} // namespace stainscope
