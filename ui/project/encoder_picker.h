#pragma once

#include "core/pipeline/encoder_source.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QObject>

#include <optional>
#include <string>
#include <vector>

namespace stainscope {

/// The rows of a form that choose an encoder, show its licence and take a token for it.
class EncoderPicker : public QObject {
    Q_OBJECT

public:
    EncoderPicker(QFormLayout& form, const std::string& encoder, const std::string& token);

    /// As the user gave it: see canonicalEncoderName().
    [[nodiscard]] std::string encoder() const;
    [[nodiscard]] std::string token() const { return token_->text().trimmed().toStdString(); }

Q_SIGNALS:
    void changed();

private:
    void showChoice();
    static QString licenceText(const EncoderOffer& offer);

    QFormLayout& form_;
    std::vector<EncoderOffer> offers_ = encoderOffers();
    QComboBox* choice_ = new QComboBox;
    QLineEdit* other_ = new QLineEdit;
    QLabel* licence_;
    QLineEdit* token_ = new QLineEdit;
};

/// Whether the encoder is one that we would download, under a licence of its makers.
bool hasLicenceToShow(const std::string& encoder);

} // namespace stainscope
