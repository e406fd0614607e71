#pragma once

#include <QLabel>
#include <QString>

#include <string>
#include <vector>

// Names of cases, stains, classes and files come from users, so they must never be read as markup.
namespace stainscope {

/// How the style sheet draws a label.
enum class TextRole { Body, Faint, Heading, Title, Warning, Badge };

/// Plain text, on one line.
QLabel* plainLabel(const QString& text = {}, TextRole role = TextRole::Body);
/// Plain text that wraps, and that can be selected to copy.
QLabel* paragraph(const QString& text = {}, TextRole role = TextRole::Body);
/// Hides the label while the text is empty.
void showText(QLabel* label, const QString& text);

QString plainToolTip(const QString& text);
/// For buttons and menus, which would show "H&E" as "HE".
QString withoutMnemonic(QString text);

QStringList toQStrings(const std::vector<std::string>& texts);
/// Never 0% or 100%: no model is that sure.
QString probabilityText(double probability);

} // namespace stainscope
