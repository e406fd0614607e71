#include "ui/project/encoder_picker.h"

#include "core/io/files.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"

#include <QAction>

#include <algorithm>

namespace stainscope {

bool hasLicenceToShow(const std::string& encoder) {
    return encoder != "builtin" &&
           std::ranges::contains(encoderOffers(), encoder, &EncoderOffer::name);
}

EncoderPicker::EncoderPicker(QFormLayout& form, const std::string& encoder,
                             const std::string& token)
    : QObject(&form), form_(form), licence_(paragraph({}, TextRole::Faint)) {
    for (const EncoderOffer& offer : offers_) {
        const QString title = QString::fromStdString(offer.title);
        choice_->addItem(offer.commercialUse ? title : tr("%1 (non-commercial)").arg(title));
    }
    choice_->addItem(tr("A folder, or another Hugging Face repository"));
    choice_->setObjectName("encoder");
    choice_->setMaxVisibleItems(choice_->count());
    const auto offered = std::ranges::find(offers_, encoder, &EncoderOffer::name);
    choice_->setCurrentIndex(static_cast<int>(offered - offers_.begin()));
    if (offered == offers_.end())
        other_->setText(QString::fromStdString(encoder));
    other_->setPlaceholderText(tr("A folder with the weights, or OWNER/NAME"));
    QAction* browse = other_->addAction(themedIcon("folder"), QLineEdit::TrailingPosition);
    browse->setText(tr("Choose a folder"));
    licence_->setObjectName("licence");
    licence_->setMinimumWidth(440);
    licence_->setTextFormat(Qt::RichText);
    licence_->setTextInteractionFlags(Qt::TextBrowserInteraction);
    licence_->setOpenExternalLinks(true);
    token_->setText(QString::fromStdString(token));
    token_->setEchoMode(QLineEdit::Password);
    token_->setPlaceholderText(tr("Kept only until you quit. Empty uses HF_TOKEN or your login."));

    form.addRow(tr("Encoder"), choice_);
    form.addRow(tr("Weights"), other_);
    form.addRow(QString(), licence_);
    form.addRow(tr("Hugging Face token"), token_);

    connect(browse, &QAction::triggered, this, [this] {
        askForPaths(other_->window(), tr("Choose the encoder's folder"), QFileDialog::Directory, {},
                    [this](const auto& paths) { other_->setText(toQString(paths.front())); });
    });
    connect(choice_, &QComboBox::currentIndexChanged, this, &EncoderPicker::showChoice);
    connect(other_, &QLineEdit::textChanged, this, &EncoderPicker::changed);
    showChoice();
}

std::string EncoderPicker::encoder() const {
    const auto index = static_cast<std::size_t>(choice_->currentIndex());
    return index < offers_.size() ? offers_[index].name : other_->text().trimmed().toStdString();
}

QString EncoderPicker::licenceText(const EncoderOffer& offer) {
    if (!hasLicenceToShow(offer.name))
        return tr(
            "Needs no download and no licence. Trained encoders tell more about real tissue.");
    const QString licence = tr("The weights are downloaded at the first analysis, under their "
                               "makers' licence: <a href=\"%1\">%2</a>.")
                                .arg(QString::fromStdString(offer.licenceUrl).toHtmlEscaped(),
                                     QString::fromStdString(offer.licence).toHtmlEscaped());
    return offer.commercialUse ? licence
                               : licence + ' ' +
                                     tr("<b>It does not allow commercial use.</b> For that, choose "
                                        "DINOv2 S.");
}

void EncoderPicker::showChoice() {
    const auto index = static_cast<std::size_t>(choice_->currentIndex());
    const bool isOther = index == offers_.size();
    form_.setRowVisible(other_, isOther);
    form_.setRowVisible(token_, isOther || offers_[index].needsToken);
    licence_->setText(isOther ? tr("Check the licence of these weights yourself.")
                              : licenceText(offers_[index]));
    Q_EMIT changed();
}

} // namespace stainscope
