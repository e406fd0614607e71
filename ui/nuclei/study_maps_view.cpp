#include "ui/nuclei/study_maps_view.h"

#include "ui/charts/figure_actions.h"
#include "ui/widgets/text.h"
#include "viz/figures/save_figure.h"
#include "viz/nuclei/study_figures.h"

#include <QPushButton>
#include <QScrollBar>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

StudyMapsView::StudyMapsView(Document& document, QWidget* parent)
    : QWidget(parent), document_(document),
      dimmed_(new QCheckBox(tr("Dim each nucleus by its weight"))),
      picture_(paragraph({}, TextRole::Faint)) {
    cases_->setObjectName("mapCase");
    cases_->setAccessibleName(tr("Test case"));
    cases_->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    cases_->setMinimumContentsLength(22);
    dimmed_->setObjectName("dimMaps");
    picture_->setObjectName("studyMaps");
    picture_->setAccessibleName(tr("Attention maps"));
    picture_->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    scroller_->setWidget(picture_);
    scroller_->setWidgetResizable(true);
    scroller_->setFrameShape(QFrame::NoFrame);
    save_ = saveButton(figureActions(document.jobs(), this, "neighbourhoods-maps", [this] {
        const Anonymiser anonymiser(document_.project(), document_.exportNaming());
        return studyMapsFigure(anonymised(*maps_, anonymiser), dimmed_->isChecked());
    }));
    auto* open = new QPushButton(tr("Open the case"));
    open->setAutoDefault(false);

    auto* top = new QHBoxLayout;
    for (QWidget* part : std::initializer_list<QWidget*>{cases_, open, dimmed_})
        top->addWidget(part);
    top->addStretch();
    top->addWidget(save_);
    auto* layout = new QVBoxLayout(this);
    layout->addLayout(top);
    layout->addWidget(scroller_, 1);

    connect(cases_, &QComboBox::currentIndexChanged, this, &StudyMapsView::draw);
    connect(dimmed_, &QCheckBox::toggled, this, &StudyMapsView::draw);
    connect(open, &QPushButton::clicked, this, [this] {
        if (maps_)
            document_.showCase(maps_->slides.id);
    });
}

void StudyMapsView::setStudy(NeighbourhoodStudy study) {
    study_ = std::move(study);
    const QSignalBlocker quiet(cases_);
    const QVariant before = cases_->currentData();
    cases_->clear();
    for (const Case& entry : document_.project().cases) {
        const QString id = QString::fromStdString(entry.id);
        if (std::ranges::contains(study_.testCases, entry.id))
            cases_->addItem(tr("%1 · %2").arg(id, QString::fromStdString(entry.label)), id);
    }
    const int kept = cases_->findData(before);
    cases_->setCurrentIndex(
        kept >= 0 ? kept : cases_->findData(QString::fromStdString(study_.exampleCase)));
    dimmed_->setVisible(!study_.rows.empty() &&
                        nn::usesNuclei(study_.rows.front().run.contender.settings.architecture));
    draw();
}

void StudyMapsView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    if (isStale_)
        draw();
}

void StudyMapsView::draw() {
    drawing_.cancel();
    maps_ = nullptr;
    save_->setEnabled(false);
    picture_->setText(cases_->count() > 0 ? tr("Drawing the maps…") : QString());
    isStale_ = !isVisible();
    if (isStale_ || cases_->currentIndex() < 0)
        return;

    const double width = scroller_->width() - scroller_->verticalScrollBar()->sizeHint().width();
    drawing_ = document_.jobs().start(
        Lane::Quick, {}, this,
        [project = document_.sharedProject(), study = study_,
         id = cases_->currentData().toString().toStdString(), isDimmed = dimmed_->isChecked(),
         width, ratio = devicePixelRatio()](const Progress& progress) {
            auto maps =
                std::make_shared<const StudyMaps>(loadStudyMaps(*project, study, id, progress));
            const Figure figure = fitted(studyMapsFigure(*maps, isDimmed, progress), width);
            QImage image = renderFigure(figure, qRound(figurePointsPerInch * ratio));
            image.setDevicePixelRatio(ratio);
            return std::pair(std::move(maps), std::move(image));
        },
        [this](const std::pair<std::shared_ptr<const StudyMaps>, QImage>& drawn) {
            maps_ = drawn.first;
            document_.noteModelShown({maps_->slides.id});
            picture_->setPixmap(QPixmap::fromImage(drawn.second));
            save_->setEnabled(true);
        },
        [this](const QString& message) { picture_->setText(message); });
}

} // namespace stainscope
