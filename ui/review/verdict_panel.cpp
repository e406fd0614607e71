#include "ui/review/verdict_panel.h"

#include "ui/document/reading_desk.h"
#include "ui/review/probability_bars.h"
#include "ui/widgets/text.h"
#include "viz/view/heatmap.h"

#include <QRegularExpression>
#include <QVBoxLayout>

#include <algorithm>
#include <ranges>

namespace stainscope {

VerdictPanel::VerdictPanel(Document& document, AnalysisRunner& runner, QWidget* parent)
    : QWidget(parent), document_(document), runner_(runner),
      caseName_(paragraph({}, TextRole::Heading)), status_(paragraph({}, TextRole::Faint)),
      failure_(paragraph({}, TextRole::Warning)), headline_(paragraph({}, TextRole::Title)),
      synthetic_(plainLabel(tr("Synthetic"), TextRole::Badge)), bars_(new ProbabilityBars),
      spread_(paragraph({}, TextRole::Faint)), ownReading_(paragraph()),
      warnings_(paragraph({}, TextRole::Warning)), result_(makeResult()), noModel_(makeNoModel()) {
    models_->setAccessibleName(tr("Model"));
    models_->setToolTip(tr("The model that gives the verdict"));
    models_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    models_->setMaximumWidth(170);
    run_->setObjectName("run");
    run_->setProperty("primary", true);
    failure_->setObjectName("failure");

    auto* top = new QHBoxLayout;
    top->addWidget(caseName_, 1);
    top->addWidget(models_);
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins(12, 8, 12, 6);
    layout->addLayout(top);
    for (QWidget* part :
         std::initializer_list<QWidget*>{result_, ownReading_, status_, failure_, run_, noModel_})
        layout->addWidget(part);
    layout->addStretch();

    connect(models_, &QComboBox::textActivated, this,
            [this](const QString& name) { document_.chooseModel(name.toStdString()); });
    connect(run_, &QPushButton::clicked, this, [this] {
        if (isUnderWay())
            runner_.cancel(document_.caseId());
        else
            Q_EMIT runRequested();
    });
    connect(&document, &Document::modelChanged, this, &VerdictPanel::refreshModels);
    for (const auto signal :
         {&Document::projectChanged, &Document::slidesChanged, &Document::verdictsChanged,
          &Document::analysisChanged, &Document::lookupEnded})
        connect(&document, signal, this, &VerdictPanel::refresh);
    connect(&document.desk(), &ReadingDesk::changed, this, &VerdictPanel::refreshOwnReading);
    connect(&runner, &AnalysisRunner::statesChanged, this, &VerdictPanel::refresh);
    refreshModels();
}

QWidget* VerdictPanel::makeResult() {
    headline_->setObjectName("verdict");
    warnings_->setObjectName("warnings");
    synthetic_->setToolTip(tr("The model learnt from generated slides, and says nothing about "
                              "real tissue."));
    auto* title = new QHBoxLayout;
    title->addWidget(headline_, 1);
    title->addWidget(synthetic_, 0, Qt::AlignVCenter);

    auto* result = new QWidget;
    auto* layout = new QVBoxLayout(result);
    layout->setContentsMargins({});
    layout->setSpacing(5);
    layout->addLayout(title);
    layout->addWidget(bars_);
    layout->addWidget(spread_);
    layout->addWidget(warnings_);
    return result;
}

QWidget* VerdictPanel::makeNoModel() {
    auto* train = new QPushButton(tr("Train a model…"));
    auto* add = new QPushButton(tr("Add a model…"));
    connect(train, &QPushButton::clicked, this, &VerdictPanel::trainRequested);
    connect(add, &QPushButton::clicked, this, &VerdictPanel::addModelRequested);

    auto* buttons = new QWidget;
    auto* layout = new QHBoxLayout(buttons);
    layout->setContentsMargins({});
    layout->addWidget(train);
    layout->addWidget(add);
    return buttons;
}

void VerdictPanel::refreshModels() {
    models_->clear();
    models_->addItems(toQStrings(document_.modelNames()));
    models_->setCurrentText(QString::fromStdString(document_.chosenModelName()));
    models_->setVisible(models_->count() > 0);
    refresh();
}

bool VerdictPanel::isUnderWay() const {
    const auto state = runner_.state(document_.caseId());
    return state == AnalysisRunner::State::Waiting || state == AnalysisRunner::State::Running;
}

QString VerdictPanel::statusText() const {
    if (document_.isHidden(document_.caseId()))
        return tr("Hidden until you commit your reading of this case.");
    if (document_.analysis() || !runner_.failure(document_.caseId()).isEmpty())
        return {};
    if (document_.chosenModelName().empty())
        return tr("This project has no model yet. Train one on labelled cases, or add one that "
                  "was shared with you.");
    if (runner_.state(document_.caseId()) == AnalysisRunner::State::Waiting)
        return tr("Waiting for its turn.");
    if (isUnderWay())
        return tr("Analysing. You can go on looking meanwhile.");
    return document_.verdicts().contains(document_.caseId())
               ? tr("The worklist has its prediction. Run works out the reasons and warnings.")
               : tr("This case has not been analysed.");
}

void VerdictPanel::refreshOwnReading() {
    const ReaderRecord* own = document_.desk().ownRecord(document_.caseId());
    showText(ownReading_,
             own && !own->readings.empty()
                 ? tr("Your reading: %1")
                       .arg(QString::fromStdString(own->readings.back().assessment.diagnosis))
                 : QString());
}

void VerdictPanel::refresh() {
    refreshOwnReading();
    const auto& cases = document_.project().cases;
    const auto shown = std::ranges::find(cases, document_.caseId(), &Case::id);
    const QString id = QString::fromStdString(document_.caseId());
    caseName_->setText(shown == cases.end() || shown->label.empty()
                           ? id
                           : tr("%1 · labelled %2").arg(id, QString::fromStdString(shown->label)));

    const auto analysis = document_.analysis();
    if (analysis)
        showAnalysis(*analysis);
    // Between two analysed cases the panel stays blank and keeps its height, so that nothing jumps.
    const bool isComing =
        !analysis && document_.isLookingUp() && document_.verdicts().contains(document_.caseId());
    setMinimumHeight(isComing ? height() : 0);
    result_->setVisible(analysis != nullptr);
    showText(status_, isComing ? QString() : statusText());
    const bool isHidden = document_.isHidden(document_.caseId());
    showText(failure_, isHidden ? QString() : runner_.failure(document_.caseId()));
    noModel_->setVisible(document_.chosenModelName().empty() && !document_.hidesAnyCase());
    run_->setVisible(!analysis && !isComing && !document_.caseModelName().empty());
    run_->setText(isUnderWay() ? tr("Cancel") : tr("Run"));
}

void VerdictPanel::showAnalysis(const Analysis& analysis) {
    const Explanation& explanation = analysis.explanation;
    const auto predicted = static_cast<std::size_t>(explanation.predictedClass);
    headline_->setText(QString::fromStdString(explanation.classes.at(predicted)) + "  " +
                       probabilityText(explanation.probabilities.at(predicted)));
    synthetic_->setVisible(analysis.synthetic);
    bars_->setExplanation(explanation);

    if (explanation.folds.size() > 1) {
        const auto [lowest, highest] = std::ranges::minmax(
            explanation.folds | std::views::transform([predicted](const FoldExplanation& fold) {
                return fold.probabilities.at(predicted);
            }));
        spread_->setText(tr("%1 folds, from %2 to %3. For research use only.")
                             .arg(explanation.folds.size())
                             .arg(probabilityText(lowest), probabilityText(highest)));
    } else {
        spread_->setText(tr("One fold, so no spread. For research use only."));
    }

    QStringList warnings = toQStrings(analysis.warnings);
    if (const auto heatmap = makeHeatmap(explanation, analysis.patches); heatmap && heatmap->isFlat)
        warnings << tr("Attention is flat: the heatmap's colours exaggerate small differences.");
    if (warnings.size() > 1)
        warnings.replaceInStrings(QRegularExpression("^"), "• ");
    showText(warnings_, warnings.join('\n'));
}

} // namespace stainscope
