#include "ui/widgets/text.h"

#include <QTextDocument>

#include <array>
#include <utility>

namespace stainscope {

QLabel* plainLabel(const QString& text, TextRole role) {
    constexpr std::array roleNames{"body", "faint", "heading", "title", "warning", "badge"};
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setText(text);
    label->setProperty("role", roleNames.at(std::to_underlying(role)));
    return label;
}

QLabel* paragraph(const QString& text, TextRole role) {
    QLabel* label = plainLabel(text, role);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    // A long path must not widen the panel.
    label->setMinimumWidth(1);
    return label;
}

void showText(QLabel* label, const QString& text) {
    label->setText(text);
    label->setVisible(!text.isEmpty());
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

QString withoutMnemonic(QString text) {
    return text.replace('&', "&&");
}

QStringList toQStrings(const std::vector<std::string>& texts) {
    QStringList converted;
    for (const std::string& text : texts)
        converted << QString::fromStdString(text);
    return converted;
}

} // namespace stainscope
