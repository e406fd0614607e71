#include "ui/training/comparison_dialog.h"

#include "core/io/files.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"

#include <QHash>
#include <QVBoxLayout>

#include <algorithm>

namespace stainscope {

ComparisonDialog::ComparisonDialog(Document& document, QWidget* parent)
    : RunDialog(document, OptionsForm::Purpose::Comparison, tr("Compare"), parent),
      table_(new TextTableView(tr("Comparison"))), description_(paragraph({}, TextRole::Faint)) {
    setWindowTitle(tr("Compare models"));
    contenders_->setObjectName("contenders");
    contenders_->setAccessibleName(tr("Models and ablations to compare"));
    contenders_->setWrapping(true);
    contenders_->setResizeMode(QListView::Adjust);
    contenders_->setSelectionMode(QAbstractItemView::NoSelection);
    contenders_->setFixedHeight(fontMetrics().height() * 12);
    table_->setObjectName("comparison");
    export_->setAutoDefault(false);

    auto* content = new QWidget;
    auto* layout = new QVBoxLayout(content);
    layout->setContentsMargins({});
    layout->addWidget(plainLabel(tr("Models and ablations"), TextRole::Heading));
    layout->addWidget(contenders_);
    layout->addWidget(table_, 1);
    auto* below = new QHBoxLayout;
    below->addWidget(description_, 1);
    below->addWidget(export_, 0, Qt::AlignTop);
    layout->addLayout(below);
    setContent(content);

    listContenders();
    connect(&options(), &OptionsForm::changed, this, [this] {
        listContenders();
        check();
    });
    connect(contenders_, &QListWidget::itemChanged, this, &ComparisonDialog::check);
    connect(export_, &QPushButton::clicked, this, &ComparisonDialog::exportTable);
}

void ComparisonDialog::listContenders() {
    const QSignalBlocker quiet(contenders_);
    QHash<QString, Qt::CheckState> states;
    for (int row = 0; row < contenders_->count(); ++row)
        states[contenders_->item(row)->data(Qt::UserRole).toString()] =
            contenders_->item(row)->checkState();
    contenders_->clear();
    // Only the edges decide who takes part, and unlike the numbers they cannot be out of range.
    const SettingChoices choices = options().choices();
    for (const Contender& contender : allContenders(
             options().presetName(), {.edges = choices.edges, .unaligned = choices.unaligned})) {
        const QString name = QString::fromStdString(contender.name);
        auto* item = new QListWidgetItem(QString::fromStdString(contender.title), contenders_);
        item->setData(Qt::UserRole, name);
        // Those that learn from pixels take far longer than the rest.
        const bool isUsual = contender.kind != Contender::Kind::Nuclei;
        item->setCheckState(states.value(name, isUsual ? Qt::Checked : Qt::Unchecked));
    }
}

std::vector<Contender> ComparisonDialog::ticked() const {
    std::vector<Contender> all = allContenders(options().presetName(), options().choices());
    std::erase_if(all, [&](const Contender& contender) {
        for (int row = 0; row < contenders_->count(); ++row)
            if (const auto* item = contenders_->item(row);
                item->data(Qt::UserRole) == QString::fromStdString(contender.name))
                return item->checkState() == Qt::Unchecked;
        return true;
    });
    return all;
}

TrainingPlan ComparisonDialog::plan() const {
    TrainingPlan planned = planSplits(document().project(), options().request());
    if (ticked().empty())
        planned.problems.push_back(tr("Tick at least one model.").toStdString());
    return planned;
}

bool ComparisonDialog::needsEncoder() const {
    return std::ranges::any_of(ticked(), [](const Contender& contender) {
        return contender.kind != Contender::Kind::Nuclei;
    });
}

void ComparisonDialog::meetProject() {
    rows_.clear();
    showRows();
}

Job* ComparisonDialog::start(const JobQueue::OnFailure& onFailure) {
    rows_.clear();
    showRows();
    JobQueue& jobs = document().jobs();
    const auto onRow = jobs.relay(this, [this](const ComparisonRow& row) {
        rows_.push_back(row);
        for (const std::string& note : row.notes)
            addNote(note);
        showRows();
    });
    Job* job = jobs.start(
        Lane::Inference, tr("Comparing models"), this,
        [project = document().sharedProject(), planned = plan(), contenders = ticked(),
         runtime = document().runtime(), onRow](const Progress& progress) {
            compareModels(*project, planned, contenders, runtime, progress, onRow);
        },
        [] {}, onFailure);
    contenders_->setEnabled(false);
    connect(job, &Job::ended, this, [this] { contenders_->setEnabled(true); });
    return job;
}

void ComparisonDialog::showRows() {
    table_->setTable(comparisonSummary(rows_));
    description_->setText(
        rows_.empty() ? tr("Every row is trained and tested on the same splits. Finished rows are "
                           "kept, so they are never trained twice.")
                      : QString::fromStdString(describeComparison(rows_)));
    export_->setEnabled(!rows_.empty());
}

void ComparisonDialog::exportTable() {
    askWhereToSave(this, tr("Export the comparison"), "comparison.csv", tr("CSV table (*.csv)"),
                   [this, csv = toCsv(comparisonDetails(rows_))](const auto& paths) {
                       document().jobs().start(
                           Lane::Write, {}, this,
                           [csv, path = paths.front()](const Progress&) { writeFile(path, csv); },
                           [] {});
                   });
}

} // namespace stainscope
