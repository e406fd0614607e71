#include "tests/support/export_search.h"

#include "core/io/files.h"

#include <QBuffer>
#include <QImageReader>
#include <QRegularExpression>
#include <quazip/quazip.h>
#include <quazip/quazipfile.h>

#include <algorithm>

namespace stainscope::test {
namespace {

/// But for pictures.
QList<QByteArray> streamsOf(const QByteArray& pdf) {
    QList<QByteArray> streams;
    for (qsizetype at = pdf.indexOf("\nstream\n"); at >= 0;
         at = pdf.indexOf("\nstream\n", at + 1)) {
        const qsizetype object = pdf.lastIndexOf(" obj\n", at);
        const QByteArray head = pdf.sliced(object, at - object);
        const QByteArray body = pdf.sliced(at + 8, pdf.indexOf("endstream", at) - at - 8);
        if (!head.contains("/Subtype /Image"))
            streams << (head.contains("FlateDecode") ? qUncompress(QByteArray("\0\1\0\0", 4) + body)
                                                     : body);
    }
    return streams;
}

QHash<int, QString> charactersOf(const QString& table) {
    static const QRegularExpression range(R"(<(\w{4})> <(\w{4})> (\[[^\]]*\]|<\w+>))");
    static const QRegularExpression code(R"(<(\w{4}))");
    QHash<int, QString> characters;
    for (const auto& entry : range.globalMatch(table.section("beginbfrange", 1))) {
        int glyph = entry.captured(1).toInt(nullptr, 16);
        int character = 0;
        for (const auto& listed : code.globalMatch(entry.captured(3))) {
            character = listed.captured(1).toInt(nullptr, 16);
            characters[glyph++] = QChar(character);
        }
        while (glyph <= entry.captured(2).toInt(nullptr, 16))
            characters[glyph++] = QChar(++character);
    }
    return characters;
}

bool holds(const QByteArray& bytes, const QString& word);

bool zipHolds(QByteArray bytes, const QString& word) {
    QBuffer buffer(&bytes);
    QuaZip zip(&buffer);
    zip.open(QuaZip::mdUnzip);
    for (bool more = zip.goToFirstFile(); more; more = zip.goToNextFile())
        if (QuaZipFile entry(&zip); entry.open(QIODevice::ReadOnly) && holds(entry.readAll(), word))
            return true;
    return false;
}

bool holds(const QByteArray& bytes, const QString& word) {
    // Without its zero bytes, UTF-16 of either order reads as ASCII.
    QByteArray plain = bytes.toLower();
    plain.removeIf([](char byte) { return byte == 0; });
    if (plain.contains(word.toLower().toUtf8()))
        return true;
    if (bytes.startsWith("PK"))
        return zipHolds(bytes, word);
    if (bytes.startsWith("%PDF"))
        return pdfText(bytes).contains(word, Qt::CaseInsensitive) ||
               std::ranges::any_of(streamsOf(bytes),
                                   [&](const QByteArray& stream) { return holds(stream, word); });
    if (bytes.startsWith("<?xml")) {
        static const QRegularExpression embedded(R"(base64,([^"]+))");
        bool found = false;
        for (const auto& picture : embedded.globalMatch(QString::fromUtf8(bytes)))
            found = found || holds(QByteArray::fromBase64(picture.captured(1).toLatin1()), word);
        return found;
    }
    QByteArray copy = bytes;
    QBuffer buffer(&copy);
    const QImageReader picture(&buffer);
    return std::ranges::any_of(picture.textKeys(), [&](const QString& key) {
        return picture.text(key).contains(word, Qt::CaseInsensitive);
    });
}

} // namespace

QString pdfText(const QByteArray& pdf) {
    static const QRegularExpression glyph(R"(<(\w{4})> Tj)");
    QList<int> glyphs;
    QList<QHash<int, QString>> tables;
    for (const QByteArray& stream : streamsOf(pdf)) {
        const QString content = QString::fromLatin1(stream);
        if (content.contains("beginbfrange"))
            tables << charactersOf(content);
        for (const auto& drawn : glyph.globalMatch(content))
            glyphs << drawn.captured(1).toInt(nullptr, 16);
    }
    QString text;
    for (const auto& characters : tables)
        for (const int index : glyphs)
            text += characters.value(index);
    return text.normalized(QString::NormalizationForm_KC).simplified().remove(' ');
}

bool holds(const std::filesystem::path& file, const QString& word) {
    return toQString(file.filename()).contains(word, Qt::CaseInsensitive) ||
           holds(QByteArray::fromStdString(readFile(file)), word);
}

} // namespace stainscope::test
