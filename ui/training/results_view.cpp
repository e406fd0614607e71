#include "ui/training/results_view.h"

#include "core/base/error.h"
#include "core/pipeline/training_cohort.h"
#include "ui/charts/figure_actions.h"
#include "ui/widgets/text.h"
#include "viz/evaluation/evaluation_charts.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QPushButton>
#include <QScreen>
#include <QVBoxLayout>

#include <algorithm>
#include <functional>

namespace stainscope {

ResultsView::ResultsView(Document& document, QWidget* parent)
    : QWidget(parent), document_(document), heading_(plainLabel({}, TextRole::Heading)),
      message_(paragraph({}, TextRole::Faint)), metrics_(new TextTableView(tr("Test metrics"))),
      cellTitle_(paragraph({}, TextRole::Faint)) {
    metrics_->setObjectName("metrics");
    confusion_->setObjectName("confusion");
    metrics_->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Fixed);

    auto* grid = new QGridLayout(content_);
    grid->setContentsMargins({});
    grid->addWidget(metrics_, 0, 0, 1, 2);
    for (int i = 0; ChartView* view : {roc_, precisionRecall_, calibration_, confusion_}) {
        view->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
        view->setMinimumSize(240, 160);
        grid->addWidget(view, 1 + i / 2, i % 2);
        grid->setRowStretch(1 + i / 2, 1);
        grid->setColumnStretch(i % 2, 1);
        ++i;
    }
    grid->addLayout(makeCaseColumn(), 0, 2, 3, 1);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(heading_);
    layout->addWidget(message_);
    layout->addWidget(content_, 1);
    layout->addStretch();

    connect(&document_, &Document::modelChanged, this, &ResultsView::followModel);
    connect(confusion_, &ChartView::clicked, this, [this](const ChartHit& hit) {
        cell_ = QPoint(hit.index, hit.series);
        showCharts();
        listCases();
    });
}

QLayout* ResultsView::makeCaseColumn() {
    cases_->setObjectName("cellCases");
    cases_->setAccessibleName(tr("Cases of the confusion cell"));
    cases_->setFixedWidth(fontMetrics().averageCharWidth() * 26);
    connect(cases_, &QListWidget::itemSelectionChanged, this, [this] {
        for (const QListWidgetItem* item : cases_->selectedItems())
            document_.showCase(item->data(Qt::UserRole).toString().toStdString());
    });
    auto* column = new QVBoxLayout;
    column->addWidget(cellTitle_);
    column->addWidget(cases_, 1);
    const auto figure = [this] {
        return EvaluationCharts(evaluation_, card_->task.classes)
            .figure(QString::fromStdString(document_.modelName()), card_->synthetic);
    };
    for (QAction* action : figureActions(document_.jobs(), this, "test-results", figure)) {
        auto* button = new QPushButton(action->text());
        button->setAutoDefault(false);
        connect(button, &QPushButton::clicked, action, &QAction::trigger);
        column->addWidget(button);
    }
    return column;
}

void ResultsView::showEvent(QShowEvent* event) {
    QWidget::showEvent(event);
    followModel();
}

void ResultsView::followModel() {
    if (!isVisible() || (card_ && card_ == document_.modelCard()))
        return;
    card_ = document_.modelCard();
    caseIds_.clear();
    cell_.reset();
    search_.cancel();
    content_->hide();
    const QString name = QString::fromStdString(document_.modelName());
    heading_->setText(card_ && card_->synthetic ? tr("%1 (synthetic data)").arg(name) : name);
    message_->setText(name.isEmpty() ? tr("This project has no model yet.") : QString());
    if (!card_)
        return;
    try {
        evaluation_ = readEvaluation(*card_);
    } catch (const Error& error) {
        message_->setText(error.what());
        return;
    }
    message_->setText(QString::fromStdString(describeColumns(evaluation_)));
    metrics_->setTable(metricsTable(evaluation_));
    showCharts();
    listCases();
    content_->show();
    search_ = document_.jobs().start(
        Lane::Quick, {}, this,
        [project = document_.sharedProject(), card = card_](const Progress& progress) {
            return findMembers(*project, *card, progress);
        },
        [this](std::vector<std::string> ids) {
            caseIds_ = std::move(ids);
            listCases();
        });
}

void ResultsView::showCharts() {
    const EvaluationCharts charts(evaluation_, card_->task.classes);
    roc_->setChart(charts.roc());
    precisionRecall_->setChart(charts.precisionRecall());
    calibration_->setChart(charts.calibration());
    MatrixChart confusion = charts.confusion();
    if (cell_)
        confusion.marked << *cell_;
    confusion_->setChart(std::move(confusion));
}

void ResultsView::listCases() {
    cases_->clear();
    if (!cell_ || caseIds_.empty()) {
        cellTitle_->setText(cell_ ? tr("Finding the cases…")
                                  : tr("Click a cell of the confusion matrix to list its cases."));
        return;
    }
    const int predicted = cell_->x();
    const QStringList classes = toQStrings(card_->task.classes);
    cellTitle_->setText(
        tr("Labelled %1, predicted %2").arg(classes[cell_->y()], classes[predicted]));

    std::vector<std::pair<float, std::string>> surestFirst;
    for (const HeldOutCase& held : evaluation_.cases)
        if (held.outcome.label == cell_->y() && predictedClass(held.outcome) == predicted)
            surestFirst.emplace_back(held.outcome.probabilities[predicted], caseIds_[held.member]);
    std::ranges::stable_sort(surestFirst, std::greater(), [](const auto& p) { return p.first; });
    std::vector<std::string> listed;
    for (const auto& [probability, id] : surestFirst) {
        const QString name = id.empty() ? tr("Not in this project") : QString::fromStdString(id);
        auto* item =
            new QListWidgetItem(tr("%1 · %2").arg(name, probabilityText(probability)), cases_);
        item->setData(Qt::UserRole, QString::fromStdString(id));
        if (id.empty())
            item->setFlags(Qt::NoItemFlags);
        else
            listed.push_back(id);
    }
    document_.noteModelShown(listed);
}

ResultsDialog::ResultsDialog(Document& document, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Test results"));
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(new ResultsView(document), 1);
    layout->addWidget(buttons);
    resize(QSize(980, 860).boundedTo(screen()->availableSize() * 0.9));
}

} // namespace stainscope
