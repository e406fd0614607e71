#include "ui/reading/agreement_dialog.h"

#include "core/base/error.h"
#include "core/cohort/pseudonyms.h"
#include "ui/charts/figure_actions.h"
#include "ui/document/reading_desk.h"
#include "ui/widgets/text.h"

#include <QDialogButtonBox>
#include <QGridLayout>
#include <QToolButton>
#include <QVBoxLayout>

#include <algorithm>
#include <utility>

namespace stainscope {

AgreementDialog::AgreementDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(document), kappa_(paragraph()),
      status_(paragraph({}, TextRole::Faint)), casesTitle_(paragraph({}, TextRole::Heading)) {
    setWindowTitle(tr("Agreement with the model"));
    resize(760, 520);
    groups_->setObjectName("agreementGroup");
    groups_->setAccessibleName(tr("Reader and condition"));
    kappa_->setObjectName("kappa");
    cases_->setObjectName("agreementCases");
    cases_->setAccessibleName(tr("Cases"));
    cases_->setSpacing(2);
    table_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);

    auto* grid = new QGridLayout(result_);
    grid->setContentsMargins({});
    grid->addWidget(groups_, 0, 0);
    grid->addWidget(saveButton(figureActions(document.jobs(), this, tr("agreement"),
                                             [this] { return figure(); })),
                    0, 1, Qt::AlignRight);
    grid->addWidget(kappa_, 1, 0);
    grid->addWidget(casesTitle_, 1, 1);
    grid->addWidget(table_, 2, 0);
    grid->addWidget(cases_, 2, 1);
    grid->setColumnStretch(0, 1);
    grid->setRowStretch(2, 1);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(result_, 1);
    layout->addWidget(status_);
    layout->addStretch();
    layout->addWidget(buttons);

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(groups_, &QComboBox::activated, this, [this] {
        cell_.reset();
        showGroup();
    });
    connect(table_, &ChartView::clicked, this, [this](const ChartHit& hit) {
        const QPoint clicked(hit.index, hit.series);
        cell_ = cell_ == clicked ? std::nullopt : std::optional(clicked);
        showGroup();
    });
    connect(cases_, &QListWidget::itemSelectionChanged, this, [this] {
        for (const QListWidgetItem* item : cases_->selectedItems())
            document_.showCase(item->data(Qt::UserRole).toString().toStdString());
    });
    connect(&document.desk(), &ReadingDesk::changed, this, &AgreementDialog::measureIfStale);
    // Queued, so that whoever closes the dialog for want of a licence comes first.
    connect(&document, &Document::modelChanged, this, &AgreementDialog::measureIfStale,
            Qt::QueuedConnection);
    connect(&document, &Document::projectChanged, this, &QDialog::close);
}

void AgreementDialog::showEvent(QShowEvent* event) {
    QDialog::showEvent(event);
    measuredFor_.clear();
    measureIfStale();
    document_.desk().refresh();
}

void AgreementDialog::measureIfStale() {
    // The desk leaves out hidden cases, so no verdict is asked for that may not be shown.
    std::vector<ReaderRecord> records = document_.desk().records();
    std::erase_if(records, [](const ReaderRecord& record) { return record.readings.empty(); });
    QString subject = QString::fromStdString(document_.chosenModelName());
    for (const ReaderRecord& record : records)
        subject += QString::fromStdString('\n' + record.caseId + record.readings.back().time);
    if (!isVisible() || std::exchange(measuredFor_, subject) == subject)
        return;

    job_ = nullptr;
    if (records.empty()) {
        setAgreement({}, tr("No reading has been committed yet."));
        return;
    }
    setAgreement({}, tr("Getting the model's verdicts on the cases that were read."));
    job_ = document_.jobs().start(
        Lane::Inference, tr("Comparing the readings"), this,
        [project = document_.sharedProject(), model = document_.chosenModelName(), records,
         runtime = document_.runtime()](const Progress& progress) {
            return measureReaderAgreement(*project, model, records, runtime, progress);
        },
        [this](ReaderAgreement agreement) {
            QStringList notes{agreement.groups.empty()
                                  ? tr("No case that was read has a held-out verdict.")
                                  : tr("Against the held-out verdicts of %1.")
                                        .arg(QString::fromStdString(document_.chosenModelName())),
                              QString::fromStdString(agreement.caveats())};
            if (!agreement.failures.empty())
                notes << QString::fromStdString('\n' + agreement.failures.front());
            setAgreement(std::move(agreement), notes.join(' '));
            document_.refreshVerdicts();
        },
        [this](const QString& problem) { setAgreement({}, problem); });
    connect(job_.get(), &Job::ended, this, [this, job = job_.get()] {
        if (job == job_.get() && job->isCancelled())
            setAgreement({}, tr("Cancelled. Open this window again to go on."));
    });
}

void AgreementDialog::setAgreement(ReaderAgreement agreement, const QString& status) {
    agreement_ = std::move(agreement);
    status_->setText(status);
    result_->setVisible(!agreement_.groups.empty());
    cell_.reset();
    groups_->clear();
    std::vector<std::string> shown;
    for (const Agreement& each : agreement_.groups) {
        groups_->addItem(QString::fromStdString(each.reader + " · " + each.condition));
        for (const Agreement::Pair& pair : each.pairs)
            shown.push_back(pair.caseId);
    }
    document_.noteModelShown(shown);
    const auto own = std::ranges::find_if(agreement_.groups, [this](const Agreement& each) {
        return isSameReader(each.reader, document_.desk().reader());
    });
    if (own != agreement_.groups.end())
        groups_->setCurrentIndex(static_cast<int>(own - agreement_.groups.begin()));
    showGroup();
}

const Agreement* AgreementDialog::group() const {
    return groups_->currentIndex() < 0 ? nullptr : &agreement_.groups.at(groups_->currentIndex());
}

MatrixChart AgreementDialog::chart() const {
    MatrixChart chart{.rowTitle = tr("Reader"),
                      .columnTitle = tr("Model"),
                      .rows = toQStrings(group()->categories),
                      .columns = toQStrings(group()->categories),
                      .axis = {.title = tr("Cases"), .whole = true},
                      .scale = MatrixChart::Scale::FromZero,
                      .decimals = 0};
    for (const auto& row : group()->counts())
        chart.values.insert(chart.values.end(), row.begin(), row.end());
    return chart;
}

Figure AgreementDialog::figure() const {
    if (!group())
        throw Error("There are no readings to compare.");
    // A diagnosis is free text.
    const Anonymiser anonymiser(document_.project(), document_.exportNaming());
    MatrixChart counts = chart();
    for (QString& name : counts.rows)
        name = QString::fromStdString(anonymiser.scrubbed(name.toStdString()));
    counts.columns = counts.rows;
    return captioned(chartFigure(counts),
                     tr("Reader and model: %1").arg(QString::fromStdString(group()->condition)),
                     kappa_->text() + ' ' + QString::fromStdString(agreement_.caveats()));
}

void AgreementDialog::showGroup() {
    cases_->clear();
    kappa_->clear();
    if (!group())
        return;
    kappa_->setText(QString::fromStdString(describeKappa(group()->kappa())));
    MatrixChart counts = chart();
    if (cell_)
        counts.marked << *cell_;
    table_->setChart(std::move(counts));
    listCases();
}

void AgreementDialog::listCases() {
    const QStringList categories = toQStrings(group()->categories);
    for (const auto& [caseId, read, predicted] : group()->pairs) {
        if (cell_ ? *cell_ != QPoint(static_cast<int>(predicted), static_cast<int>(read))
                  : read == predicted)
            continue;
        const QString id = QString::fromStdString(caseId);
        auto* item = new QListWidgetItem(
            tr("%1\nReader %2, model %3").arg(id, categories[read], categories[predicted]), cases_);
        item->setData(Qt::UserRole, id);
    }
    casesTitle_->setText(
        (cell_ ? tr("Cases of the marked cell: %1") : tr("Disagreeing: %1")).arg(cases_->count()));
}

} // namespace stainscope
