#include "ui/measure/dab_section.h"

#include "core/pipeline/case_annotations.h"
#include "ui/annotations/annotation_set.h"
#include "ui/document/document.h"
#include "ui/measure/dab_card.h"
#include "ui/measure/job_notice.h"
#include "ui/measure/save_csv.h"
#include "ui/measure/stain_choices.h"
#include "ui/widgets/text.h"
#include "viz/annotations/annotation_text.h"

#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

DabSection::DabSection(AnnotationSet& annotations, StainChoices& choices, QWidget* parent)
    : QWidget(parent), document_(annotations.document()), annotations_(annotations),
      choices_(choices), regionLabel_(paragraph({}, TextRole::Heading)),
      hint_(paragraph({}, TextRole::Faint)), save_(new QPushButton(tr("Save table…"))),
      cardColumn_(new QVBoxLayout), job_(new JobNotice(document_.jobs())) {
    setAccessibleName(tr("DAB-positive area and cells"));
    save_->setObjectName("saveDabTable");
    auto* heading = new QHBoxLayout;
    heading->addWidget(regionLabel_, 1);
    heading->addWidget(save_);
    cardColumn_->setSpacing(12);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(heading);
    column->addLayout(cardColumn_);
    column->addWidget(job_);
    column->addWidget(hint_);

    connect(save_, &QPushButton::clicked, this, &DabSection::saveTable);
    connect(job_, &JobNotice::retryRequested, this, &DabSection::measureAgain);
    connect(&document_, &Document::slidesChanged, this, &DabSection::followSlides);
    connect(&annotations, &AnnotationSet::selectionChanged, this, &DabSection::followSelection);
    followSlides();
}

void DabSection::showEvent(QShowEvent* /*event*/) {
    measure();
}

void DabSection::followSlides() {
    std::vector<std::string> stains;
    for (const CaseSlide& slide : document_.slides().slides)
        if (hasDab(slide.entry.stain))
            stains.push_back(slide.entry.stain);
    if (!std::ranges::equal(cards_, stains, {}, &DabCard::stain)) {
        qDeleteAll(std::exchange(cards_, {}));
        for (const std::string& stain : stains)
            cardColumn_->addWidget(cards_.emplace_back(new DabCard(stain, choices_)));
    }
    measureAgain();
}

void DabSection::followSelection() {
    const Annotation* selected = annotations_.selectedRegion();
    const bool isSame = selected && region_
                            ? selected->slide == region_->slide && selected->roi == region_->roi
                            : !selected && !region_;
    if (!isSame)
        return measureAgain();
    if (selected)
        region_ = *selected;
    regionLabel_->setText(regionText());
}

void DabSection::measureAgain() {
    region_.reset();
    if (const Annotation* selected = annotations_.selectedRegion())
        region_ = *selected;
    ++request_;
    job_->clear();
    setResults({});
    save_->setEnabled(false);
    regionLabel_->setText(regionText());
    showText(hint_, cards_.empty() ? tr("This case has no stain with DAB.")
                    : region_      ? QString()
                                   : tr("Draw or select a shape to measure within it."));
    measure();
}

void DabSection::measure() {
    if (!isVisible() || job_->hasStarted() || cards_.empty() || !document_.slides().isPrepared())
        return;
    const auto onAreas = document_.jobs().relay(
        this, [this, request = request_](const std::vector<StainDab>& areas) {
            if (request == request_ && results_.empty())
                setResults(areas);
        });
    job_->start(
        tr("Measuring DAB"),
        [project = document_.sharedProject(), slides = document_.slides(), region = region_,
         onAreas](const Progress& progress) {
            return measureDab(*project, slides, region ? &*region : nullptr, progress, onAreas);
        },
        [this](std::vector<StainDab> results) {
            setResults(std::move(results));
            save_->setEnabled(true);
        });
}

void DabSection::setResults(std::vector<StainDab> results) {
    results_ = std::move(results);
    for (std::size_t index = 0; index < cards_.size(); ++index)
        cards_[index]->setResult(index < results_.size() ? results_[index] : StainDab());
}

QString DabSection::regionText() const {
    const auto slide = region_ ? slideOf(document_.slides(), *region_) : std::nullopt;
    if (!slide)
        return tr("All the tissue");
    const std::string& name = region_->name.empty() ? region_->classification.name : region_->name;
    return tr("%1, drawn on %2")
        .arg(name.empty() ? kindText(region_->roi) : QString::fromStdString(name),
             QString::fromStdString(document_.slides().slides[*slide].entry.stain));
}

void DabSection::saveTable() {
    saveCsv(document_, this, tr("dab"),
            dabTable(document_.caseId(), region_ ? &*region_ : nullptr, results_,
                     choices_.thresholds()));
}

} // namespace stainscope
