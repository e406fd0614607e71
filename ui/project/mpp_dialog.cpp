#include "ui/project/mpp_dialog.h"

#include "core/io/files.h"
#include "ui/project/mpp_edit.h"
#include "ui/widgets/text.h"

#include <QCheckBox>
#include <QDialogButtonBox>
#include <QFormLayout>
#include <QPushButton>

namespace stainscope {

MppDialog::MppDialog(Document& document, std::size_t slide, QWidget* parent) : QDialog(parent) {
    setWindowTitle(tr("Scale of the slide"));
    const CaseSlide shown = document.slides().slides.at(slide);
    const QString file = toQString(shown.entry.path.filename());
    auto* value = new MppEdit(shown.edits.mpp);
    value->setPlaceholderText(shown.edits.mpp ? tr("Empty takes your correction back")
                                              : tr("About 0.25 at 40×, 0.5 at 20×"));
    auto* forAll = new QCheckBox(tr("For every slide in the project that states none"));
    QLabel* noUndo = paragraph(tr("Undo does not take this back. Change it in File › Project."),
                               TextRole::Faint);
    QLabel* problem = paragraph({}, TextRole::Warning);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);

    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    QLabel* situation = paragraph(
        shown.mpp ? tr("%1 has %2 µm/px (%3).")
                        .arg(file, QString::number(*shown.mpp, 'g', 4),
                             QString::fromStdString(shown.mppSource))
                  : tr("%1 does not say how large its pixels are. Analysis needs to know, to cut "
                       "patches of the right size.")
                        .arg(file));
    situation->setMinimumWidth(400);
    form->addRow(situation);
    form->addRow(tr("µm/px"), value);
    form->addRow(forAll);
    form->addRow(noUndo);
    form->addRow(problem);
    form->addRow(buttons);
    forAll->setVisible(!shown.mpp);
    noUndo->hide();
    connect(forAll, &QCheckBox::toggled, noUndo, &QWidget::setVisible);

    const auto check = [=] {
        const bool isStillTyping = QStringList{"0", "0.", "0,", "."}.contains(value->text());
        showText(problem, isStillTyping ? QString() : value->problem());
        buttons->button(QDialogButtonBox::Ok)
            ->setEnabled(value->mpp() || (shown.edits.mpp && value->problem().isEmpty()));
    };
    check();
    connect(value, &QLineEdit::textChanged, this, check);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &document] {
        if (forAll->isChecked()) {
            document.changeProject(
                [mpp = value->mpp()](Project& project) { project.settings.fallbackMpp = mpp; });
        } else {
            SlideEdits edits = shown.edits;
            edits.mpp = value->mpp();
            document.editSlide(slide, edits, tr("Set µm/px"));
        }
        accept();
    });
    connect(&document, &Document::caseChanged, this, &QDialog::reject);
}

} // namespace stainscope
