#include "ui/project/project_dialog.h"

#include "core/io/files.h"
#include "core/io/table.h"
#include "ui/project/case_table.h"
#include "ui/project/encoder_picker.h"
#include "ui/project/mpp_edit.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"

#include <QPushButton>
#include <QVBoxLayout>

#include <algorithm>
#include <iterator>

namespace stainscope {

/// What the form asks for, as plain values that a worker can apply.
struct ProjectDialog::Changes {
    std::optional<SlideSource> source;
    std::string pattern;
    std::filesystem::path labels;
    std::string labelColumn;
    std::optional<double> fallbackMpp;
    double patchMpp = 0;
    std::string encoder;

    /// Returns notes.
    std::vector<std::string> applyTo(Project& project) {
        project.settings.fallbackMpp = fallbackMpp;
        project.settings.patchMpp = patchMpp;
        if (encoder != project.settings.encoder)
            project.settings.encoder = canonicalEncoderName(encoder);
        if (source && source->pattern != pattern) {
            source->pattern = pattern;
            searchAgain(project, *source);
        }
        std::vector<std::string> notes = source ? source->notes : std::vector<std::string>();
        if (!labels.empty())
            std::ranges::move(applyLabels(project, labels, labelColumn), std::back_inserter(notes));
        return notes;
    }
};

ProjectDialog::ProjectDialog(Document& document, QWidget* parent)
    : QDialog(parent), document_(document), table_(new CaseTable),
      fallbackMpp_(new MppEdit(document.project().settings.fallbackMpp)),
      patchMpp_(new MppEdit(document.project().settings.patchMpp)),
      problem_(paragraph({}, TextRole::Warning)),
      buttons_(new QDialogButtonBox(QDialogButtonBox::Save | QDialogButtonBox::Cancel)) {
    setWindowTitle(tr("Project"));
    resize(720, 620);
    notes_->setReadOnly(true);
    notes_->setAccessibleName(tr("Notes"));
    notes_->setMaximumHeight(fontMetrics().lineSpacing() * 4);
    problem_->setObjectName("problem");
    addRows();

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(table_, 1);
    layout->addWidget(notes_);
    layout->addLayout(form_);
    layout->addWidget(problem_);
    layout->addWidget(buttons_);
    notes_->hide();
    problem_->hide();
    table_->setCases(document.project().cases);

    typingPause_.setSingleShot(true);
    typingPause_.setInterval(350);
    connect(&typingPause_, &QTimer::timeout, this, &ProjectDialog::preview);
    for (const QLineEdit* field :
         std::initializer_list<QLineEdit*>{pattern_, fallbackMpp_, patchMpp_})
        connect(field, &QLineEdit::textEdited, &typingPause_, qOverload<>(&QTimer::start));
    connect(encoder_, &EncoderPicker::changed, &typingPause_, qOverload<>(&QTimer::start));
    connect(labelColumn_, &QComboBox::activated, this, &ProjectDialog::preview);
    connect(buttons_, &QDialogButtonBox::accepted, this, &ProjectDialog::accept);
    connect(buttons_, &QDialogButtonBox::rejected, this, &QDialog::reject);

    document.jobs().start(
        Lane::Read, {}, this,
        [project = document.sharedProject()](const Progress&) { return loadSlideSource(*project); },
        [this](std::optional<SlideSource> source) {
            source_ = std::move(source);
            form_->setRowVisible(pattern_, source_.has_value());
            pattern_->setText(source_ ? QString::fromStdString(source_->pattern) : QString());
            preview();
        });
}

void ProjectDialog::addRows() {
    pattern_->setObjectName("pattern");
    pattern_->setPlaceholderText(
        tr("PATIENT_STAIN or PATIENT/STAIN, or type a pattern such as {stain}-{patient}"));
    labels_->setPlaceholderText(tr("Optional: a table with a row for each patient"));
    labels_->setReadOnly(true);
    labels_->setAccessibleName(tr("Label table"));
    labels_->setFocusPolicy(Qt::NoFocus);
    labelColumn_->setPlaceholderText(tr("Found by its name"));
    auto* browse = new QPushButton(tr("Choose…"));
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, &ProjectDialog::askForLabels);
    auto* labels = new QHBoxLayout;
    labels->addWidget(labels_);
    labels->addWidget(browse);
    fallbackMpp_->setPlaceholderText(tr("Ask before analysis"));
    patchMpp_->setObjectName("patchMpp");
    patchMpp_->setToolTip(tr("0.5 is 20× and 1 is 10×. A model works only at the scale that it "
                             "was trained at."));
    auto* folder = new QLineEdit(toQString(document_.project().folder));
    folder->setReadOnly(true);

    form_->addRow(tr("File names"), pattern_);
    form_->addRow(tr("Labels"), labels);
    form_->addRow(tr("Label column"), labelColumn_);
    form_->addRow(tr("µm/px if a slide states none"), fallbackMpp_);
    form_->addRow(tr("µm/px of the patches"), patchMpp_);
    encoder_ = new EncoderPicker(*form_, document_.project().settings.encoder,
                                 document_.runtime().hubToken);
    form_->addRow(tr("Kept in"), folder);
    form_->setRowVisible(pattern_, false);
    form_->setRowVisible(labelColumn_, false);
}

void ProjectDialog::askForLabels() {
    askForPaths(this, tr("Choose a label table"), QFileDialog::ExistingFile,
                tr("Tables (*.csv *.tsv *.txt);;All files (*)"),
                [this](const auto& paths) { useLabels(paths.front()); });
}

void ProjectDialog::useLabels(const std::filesystem::path& table) {
    document_.jobs().start(
        Lane::Read, {}, this, [table](const Progress&) { return readTable(table).header; },
        [this, table](const std::vector<std::string>& columns) {
            labels_->setText(toQString(table));
            labelColumn_->clear();
            labelColumn_->addItems(toQStrings(columns));
            form_->setRowVisible(labelColumn_, true);
            preview();
        },
        [this](const QString& message) { showText(problem_, message); });
}

ProjectDialog::Changes ProjectDialog::changes() const {
    return {.source = source_,
            .pattern = pattern_->text().trimmed().toStdString(),
            .labels = toPath(labels_->text()),
            .labelColumn = labelColumn_->currentText().toStdString(),
            .fallbackMpp = fallbackMpp_->mpp(),
            .patchMpp = patchMpp_->mpp().value_or(0),
            .encoder = encoder_->encoder()};
}

QString ProjectDialog::scaleProblem() const {
    if (!fallbackMpp_->problem().isEmpty())
        return fallbackMpp_->problem();
    if (patchMpp_->text().trimmed().isEmpty())
        return tr("The patches need a µm/px, such as 0.5.");
    return patchMpp_->problem();
}

void ProjectDialog::preview() {
    previewing_.cancel();
    if (!scaleProblem().isEmpty()) {
        showText(problem_, scaleProblem());
        return;
    }
    previewing_ = document_.jobs().start(
        Lane::Read, {}, this,
        [project = document_.sharedProject(), wanted = changes()](const Progress&) mutable {
            ProjectPlan plan{.project = *project};
            plan.notes = wanted.applyTo(plan.project);
            return plan;
        },
        [this](const ProjectPlan& plan) {
            table_->setCases(plan.project.cases);
            notes_->setPlainText(toQStrings(plan.notes).join('\n'));
            notes_->setVisible(!plan.notes.empty());
            showText(problem_, {});
        },
        [this](const QString& message) { showText(problem_, message); });
}

void ProjectDialog::accept() {
    showText(problem_, scaleProblem());
    if (!scaleProblem().isEmpty())
        return;
    if (encoder_->token() != document_.runtime().hubToken)
        document_.setRuntime({document_.runtime().device, encoder_->token()});
    document_.changeProject(
        [wanted = changes()](Project& project) mutable {
            wanted.applyTo(project);
            if (wanted.source)
                saveSlideSource(project, *wanted.source);
        },
        this, [this] { QDialog::accept(); },
        [this](const QString& message) { showText(problem_, message); });
}

} // namespace stainscope
