#pragma once

#include <QString>

#include <filesystem>

namespace stainscope::test {

/// The text that a PDF of Qt's draws, once for each of its fonts' tables of characters, without
/// white space.
QString pdfText(const QByteArray& pdf);

/// Whether `word` is in the file's name or anywhere in it, in any letter case: as UTF-8 or UTF-16,
/// within zips, compressed PDF streams, glyphs, pictures that an SVG embeds, or a picture's notes.
bool holds(const std::filesystem::path& file, const QString& word);

} // namespace stainscope::test
