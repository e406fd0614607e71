#include "ui/project/licence_dialog.h"

#include "ui/project/encoder_picker.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"

#include <QCoreApplication>
#include <QDialogButtonBox>
#include <QPushButton>

namespace stainscope {

namespace {

class LicenceDialog : public QDialog {
    Q_DECLARE_TR_FUNCTIONS(LicenceDialog)

public:
    LicenceDialog(Document& document, Preferences& preferences, QWidget* parent) : QDialog(parent) {
        setObjectName("licenceDialog");
        setWindowTitle(tr("The encoder's licence"));
        auto* form = new QFormLayout(this);
        form->setSizeConstraint(QLayout::SetFixedSize);
        QLabel* introduction = paragraph(
            tr("An encoder turns patches into the features that models learn from. A model works "
               "only with the encoder that it was trained with. No slide leaves this computer."));
        introduction->setMinimumWidth(520);
        form->addRow(introduction);
        const auto* picker = new EncoderPicker(*form, document.project().settings.encoder,
                                               document.runtime().hubToken);
        QLabel* problem = paragraph({}, TextRole::Warning);
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        buttons->addButton(tr("Accept and continue"), QDialogButtonBox::AcceptRole)
            ->setDefault(true);
        form->addRow(problem);
        form->addRow(buttons);
        problem->hide();

        const auto adopt = [=, this, &document, &preferences](const std::string& encoder) {
            preferences.acceptLicence(QString::fromStdString(encoder));
            document.setRuntime({document.runtime().device, picker->token()});
            document.changeProject(
                [encoder](Project& project) { project.settings.encoder = encoder; }, this,
                [this] { accept(); });
        };
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [=, this, &document] {
            document.jobs().start(
                Lane::Read, {}, this,
                [name = picker->encoder()](const Progress&) { return canonicalEncoderName(name); },
                adopt, [problem](const QString& message) { showText(problem, message); });
        });
    }
};

} // namespace

bool needsLicence(const Project& project, const Preferences& preferences) {
    const std::string& encoder = project.settings.encoder;
    return hasLicenceToShow(encoder) &&
           !preferences.hasAcceptedLicence(QString::fromStdString(encoder));
}

bool modelNeedsEncoder(const Document& document) {
    const auto card = document.modelCard();
    return !card || !nn::usesNuclei(card->settings.architecture);
}

bool modelAwaitsLicence(const Document& document, const Preferences& preferences) {
    return modelNeedsEncoder(document) && needsLicence(document.project(), preferences);
}

void withEncoderLicence(Document& document, Preferences& preferences, QWidget* parent,
                        const std::function<void()>& proceed) {
    if (!needsLicence(document.project(), preferences)) {
        proceed();
        return;
    }
    auto* dialog = new LicenceDialog(document, preferences, parent);
    QObject::connect(dialog, &QDialog::accepted, parent, proceed);
    openDialog(dialog);
}

} // namespace stainscope
