#include "ui/measure/focus_section.h"

#include "core/base/error.h"
#include "core/pipeline/measure/measurable.h"
#include "ui/annotations/annotation_set.h"
#include "ui/document/document.h"
#include "ui/measure/focus_list.h"
#include "ui/measure/job_notice.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "viz/measure/focus_labels.h"

#include <QMessageBox>
#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>
#include <cmath>
#include <utility>

namespace stainscope {
namespace {

bool isOpenProposal(const Annotation& annotation) {
    return annotation.isProposed && isGlandOrFocus(annotation);
}

} // namespace

FocusSection::FocusSection(AnnotationSet& annotations, CaseViewer& viewer, QWidget* parent)
    : QWidget(parent), document_(annotations.document()), annotations_(annotations),
      viewer_(viewer), title_(paragraph({}, TextRole::Title)), summary_(paragraph()),
      unreviewed_(plainLabel(tr("Proposed, not reviewed"), TextRole::Badge)),
      warnings_(paragraph({}, TextRole::Warning)), tools_(new QWidget),
      confirm_(new QPushButton(tr("Confirm"))), list_(new FocusList(annotations)),
      job_(new JobNotice(document_.jobs())) {
    setAccessibleName(tr("Focus score"));
    layOut();
    connect(confirm_, &QPushButton::clicked, this, &FocusSection::confirm);
    connect(job_, &JobNotice::retryRequested, this, &FocusSection::advance);
    connect(job_, &JobNotice::stopped, this, [this] {
        wanted_.reset();
        advance();
    });
    connect(&document_, &Document::caseChanged, this, [this] { wanted_.reset(); });
    connect(&document_, &Document::slidesChanged, this, &FocusSection::followSlides);
    connect(&annotations, &AnnotationSet::changed, this, &FocusSection::advance);
    followSlides();
}

void FocusSection::layOut() {
    title_->setObjectName("focusScore");
    warnings_->setObjectName("focusWarnings");
    confirm_->setObjectName("confirmFoci");
    confirm_->setToolTip(tr("Take the proposed outlines as your own"));

    auto* tools = new QHBoxLayout(tools_);
    tools->setContentsMargins({});
    const auto addTool = [&](const char* name, const QString& text, auto run) {
        auto* button = new QPushButton(text);
        button->setObjectName(name);
        connect(button, &QPushButton::clicked, this, run);
        tools->addWidget(button);
        return button;
    };
    setFocusProxy(addTool("proposeFoci", tr("Propose"), [this] { propose(); }));
    addTool("drawGland", tr("Draw gland"),
            [this] { annotations_.startDrawing(Roi::Kind::Polygon, glandClass); });
    addTool("drawFocus", tr("Draw focus"),
            [this] { annotations_.startDrawing(Roi::Kind::Polygon, focusClass); });

    auto* review = new QHBoxLayout;
    review->addWidget(unreviewed_);
    review->addStretch(1);
    review->addWidget(confirm_);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addWidget(tools_);
    column->addWidget(job_);
    column->addWidget(title_);
    column->addWidget(summary_);
    column->addWidget(warnings_);
    column->addLayout(review);
    column->addWidget(list_, 1);
    column->addStretch();
}

void FocusSection::showEvent(QShowEvent* /*event*/) {
    advance();
}

void FocusSection::hideEvent(QHideEvent* /*event*/) {
    updateOverlay();
}

void FocusSection::followSlides() {
    job_->clear();
    survey_.reset();
    setScore({});
    advance();
}

void FocusSection::propose() {
    const auto proceed = [this, caseId = document_.caseId()](OwnOutlines own) {
        if (caseId != document_.caseId())
            return;
        wanted_ = own;
        if (!job_->isRunning())
            job_->clear();
        advance();
    };
    if (std::ranges::none_of(annotations_.all(), isGlandOrFocus))
        return proceed(OwnOutlines::Keep);

    auto* question = new QMessageBox(
        QMessageBox::Question, tr("Propose again?"),
        tr("This case has outlines already. Those that you drew, edited or confirmed can stay, but "
           "proposals that you deleted will come back. Undo takes it all back."),
        QMessageBox::Cancel, this);
    QPushButton* keep = question->addButton(tr("Keep my outlines"), QMessageBox::AcceptRole);
    QPushButton* replace = question->addButton(tr("Replace all"), QMessageBox::DestructiveRole);
    keep->setObjectName("keepOutlines");
    replace->setObjectName("replaceOutlines");
    question->setDefaultButton(keep);
    connect(keep, &QPushButton::clicked, this, [proceed] { proceed(OwnOutlines::Keep); });
    connect(replace, &QPushButton::clicked, this, [proceed] { proceed(OwnOutlines::Replace); });
    openDialog(question);
}

void FocusSection::advance() {
    scoring_.cancel();
    const CaseSlides& slides = document_.slides();
    const bool isReady = !slides.slides.empty() && slides.isPrepared() && annotations_.isReady();
    tools_->setEnabled(isReady);
    if (!isReady || !(isVisible() || wanted_))
        return setScore({});
    try {
        const bool showsCells = *slides.slides[slideForFoci(slides)].mpp <= coarsestCellMpp;
        if (!wanted_ && std::ranges::none_of(annotations_.all(), isGlandOrFocus))
            return setScore({});
        if (!survey_ && (wanted_ || showsCells))
            return startSurvey();
        if (wanted_)
            return applyProposal(*std::exchange(wanted_, {}));
    } catch (const Error& error) {
        wanted_.reset();
        return setScore({}, QString::fromUtf8(error.what()));
    }
    scoring_ = document_.jobs().start(
        Lane::Read, {}, this,
        [slides, annotations = annotations_.shared(), survey = survey_](const Progress&) {
            return scoreFoci(slides, *annotations, survey.get());
        },
        [this](FocusScore score) { setScore(std::move(score)); },
        [this](const QString& problem) { setScore({}, problem); });
}

void FocusSection::startSurvey() {
    setScore({});
    if (job_->hasStarted())
        return;
    job_->start(
        tr("Finding lymphocytes"),
        [project = document_.sharedProject(),
         slides = document_.slides()](const Progress& progress) {
            return surveyGland(*project, slides.slides[slideForFoci(slides)], progress);
        },
        [this](GlandSurvey survey) {
            survey_ = std::make_shared<GlandSurvey>(std::move(survey));
            advance();
        });
}

void FocusSection::applyProposal(OwnOutlines own) {
    AnnotationChange change = proposeFoci(document_.slides(), annotations_.all(), *survey_, own);
    if (change.isEmpty() && survey_->glands.empty())
        return setScore({}, tr("No gland was found. Draw its outline."));
    annotations_.apply(std::move(change), tr("Propose gland and foci"));
    advance();
}

void FocusSection::confirm() {
    AnnotationChange change;
    std::ranges::copy_if(annotations_.all(), std::back_inserter(change.put), isOpenProposal);
    for (Annotation& annotation : change.put)
        annotation.isProposed = false;
    annotations_.apply(std::move(change), tr("Confirm gland and foci"));
}

void FocusSection::setScore(std::optional<FocusScore> score, const QString& problem) {
    score_ = std::move(score);
    const bool hasValue = score_ && !std::isnan(score_->score);
    showText(title_, hasValue ? tr("Focus score %1").arg(scoreText(score_->score)) : QString());
    if (hasValue)
        summary_->setText((score_->focusCount == 1 ? tr("%L1 focus in %L2 mm² of gland")
                                                   : tr("%L1 foci in %L2 mm² of gland"))
                              .arg(score_->focusCount)
                              .arg(score_->glandArea, 0, 'f', 2));
    else
        summary_->setText(tr("The score is the number of foci of 50 or more lymphocytes in 4 mm² "
                             "of salivary gland. Propose outlines the gland and the foci on H&E, "
                             "for you to edit."));
    showText(warnings_, score_ ? toQStrings(score_->warnings).join('\n') : problem);
    unreviewed_->setVisible(score_ && score_->isOnlyProposed);
    confirm_->setVisible(score_ && std::ranges::any_of(annotations_.all(), isOpenProposal));
    list_->setScore(score_ ? *score_ : FocusScore());
    updateOverlay();
}

void FocusSection::updateOverlay() {
    const bool isShown = score_ && isVisible();
    if (!std::exchange(hasOverlay_, isShown) && !isShown)
        return;
    constexpr int aboveAnnotations = 110;
    viewer_.setOverlay("foci",
                       isShown ? std::make_shared<FocusLabels>(
                                     *score_, *document_.slides().slides[score_->slide].mpp)
                               : nullptr,
                       aboveAnnotations);
}

} // namespace stainscope
