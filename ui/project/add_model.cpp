#include "ui/project/add_model.h"

#include "core/io/files.h"
#include "core/pipeline/import_model.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QLineEdit>

namespace stainscope {

void AddModelDialog::ask(Document& document, QWidget* parent) {
    askForPaths(parent, tr("Add a model"), QFileDialog::ExistingFile,
                tr("Models and checkpoints (*.zip *.pth *.pt);;All files (*)"),
                [&document, parent](const auto& paths) {
                    openDialog(new AddModelDialog(document, paths.front(), parent));
                });
}

AddModelDialog::AddModelDialog(Document& document, const std::filesystem::path& file,
                               QWidget* parent)
    : QDialog(parent) {
    setWindowTitle(tr("Add a model"));
    const bool isBundle = toQString(file).endsWith(".zip", Qt::CaseInsensitive);
    auto* name = new QLineEdit(toQString(file.stem()));
    name->setMinimumWidth(320);
    auto* classes = new QLineEdit;
    classes->setObjectName("classes");
    classes->setPlaceholderText(tr("In the checkpoint's order, with commas between"));
    auto* ratio = new QDoubleSpinBox;
    ratio->setRange(0.01, 1);
    ratio->setSingleStep(0.05);
    ratio->setValue(0.7);
    QLabel* explanation = paragraph(
        tr("A checkpoint states neither its classes nor its pooling ratio (the paper has 0.7 for "
           "rheumatoid arthritis and 0.5 for Sjögren's). It will be bound to this project's "
           "encoder "
           "and scale, so make sure that it was trained with them."),
        TextRole::Faint);
    QLabel* problem = paragraph({}, TextRole::Warning);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow(tr("Name"), name);
    form->addRow(tr("Classes"), classes);
    form->addRow(tr("Pooling ratio"), ratio);
    form->addRow(explanation);
    form->addRow(problem);
    form->addRow(buttons);
    for (QWidget* row : std::initializer_list<QWidget*>{classes, ratio, explanation})
        form->setRowVisible(row, !isBundle);
    problem->hide();

    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &document] {
        std::vector<std::string> classNames;
        for (const QString& each : classes->text().split(',', Qt::SkipEmptyParts))
            classNames.push_back(each.trimmed().toStdString());
        const std::string model = name->text().trimmed().toStdString();
        const auto add = [=, project = document.sharedProject(),
                          share = ratio->value()](const Progress&) {
            if (isBundle)
                addModelBundle(*project, model, file);
            else
                importAuthorsCheckpoint(*project, model, file, share, classNames);
        };
        buttons->setEnabled(false);
        document.jobs().start(
            Lane::Quick, {}, this, add,
            [=, this, &document] {
                document.refreshModels(model);
                accept();
            },
            [=](const QString& message) {
                showText(problem, message);
                buttons->setEnabled(true);
            });
    });
}

} // namespace stainscope
