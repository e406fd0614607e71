#include "core/cohort/identifiers.h"

#include "core/cohort/annotations/annotation.h"
#include "core/cohort/stain_names.h"
#include "core/io/files.h"

#include <QRegularExpression>

#include <algorithm>
#include <map>
#include <vector>

namespace stainscope {
namespace {

using namespace Qt::StringLiterals;

const auto removed = u"[removed]"_s;

/// Text without case, accents or punctuation, and where each of its characters came from.
struct PlainForm {
    QString text;
    std::vector<qsizetype> origins;

    explicit PlainForm(const QString& original) {
        for (qsizetype at = 0; at < original.size(); ++at) {
            const QChar character = original[at];
            const bool isSimple = character.unicode() < 128 || character.isSurrogate();
            for (const QChar part :
                 isSimple ? QString(character)
                          : QString(character).normalized(QString::NormalizationForm_KD)) {
                if (part.isLetterOrNumber() || part.isSurrogate())
                    text += part.toCaseFolded();
                else if (!part.isMark() && part.category() != QChar::Other_Format &&
                         !text.isEmpty() && !text.endsWith(' '))
                    text += ' ';
                origins.resize(text.size(), at);
            }
        }
    }

    /// Scripts without letter case may put no spaces between words either.
    [[nodiscard]] bool breaksAt(qsizetype at) const {
        const auto joins = [&](qsizetype i) { return text[i].isLower() || text[i].isDigit(); };
        return at == 0 || at == text.size() || !joins(at - 1) || !joins(at);
    }
};

QString plain(const QString& text) {
    return PlainForm(text).text.trimmed();
}

QString plain(const std::string& text) {
    return plain(QString::fromStdString(text));
}

bool hasDigit(QStringView text) {
    return std::ranges::any_of(text, [](QChar character) { return character.isDigit(); });
}

/// A count, a score or a word of a letter or two: in a note it is seldom an ID.
bool isEveryday(const QString& plainForm) {
    static const QRegularExpression everyday(
        R"(\A(?:|\d\d?|[1-9]\d{1,2}|\d\d? \d\d?|[a-z]{1,2})\z)");
    return everyday.match(plainForm).hasMatch();
}

/// So unlike any word that it counts within one too.
bool isUnmistakable(QStringView plainForm) {
    for (const QStringView word : {u"case", u"patient", u"id"})
        if (plainForm.startsWith(word))
            return plainForm.size() - word.size() > 6;
    return plainForm.size() >= (hasDigit(plainForm) ? 6 : 10);
}

/// The 007 of 0.007 is no ID.
bool continuesANumber(const QString& text, qsizetype at) {
    return at >= 2 && text[at].isDigit() && text[at - 1] == '.' && text[at - 2].isDigit();
}

bool isPersonal(const std::string& column) {
    static const QRegularExpression personal(
        R"(name\b|birth|accession|address|phone|mail|\b(?:dob|mrn|nhs|ssn|id|number|patient)\b)");
    return personal.match(plain(column)).hasMatch();
}

QString withoutPaths(QString text) {
    // A path may hold spaces before a later slash or a slide's extension. "CD3/CD20" is none.
    static const QString start =
        uR"((?<![\w/.)²+%−-])(?:[A-Za-z]:[\\/]|\\\\(?=\w)|(?:file|smb)://|(?:~|\.\.?)[\\/]|/(?=[\w.][^\s/]*/)))"_s;
    static const QString slide =
        uR"(\.(?:svs|ndpi|mrxs|scn|tiff?|btf|qptiff|bif|vms|vmu|vsi|czi|dcm|svslide|h5|hdf5|png|jpe?g)\b)"_s;
    static const QRegularExpression path(
        uR"(%1(?:[^\n"]{1,400}?%2|(?:[^\n"/\\]{1,80}[/\\])*(?:[^\s"]*[^\s".,;:)])?)|(?<![^\s"(])[^\s"(]{1,400}%2)"_s
            .arg(start, slide),
        QRegularExpression::CaseInsensitiveOption | QRegularExpression::UseUnicodePropertiesOption);
    return text.replace(path, removed);
}

} // namespace

Identifiers::Identifiers(const Project& project,
                         const std::function<std::string(const std::string&)>& pseudonymOf) {
    for (const AnnotationClass& standard : standardClasses())
        vocabulary_ << plain(standard.name);
    for (const Case& entry : project.cases) {
        vocabulary_ << plain(entry.label);
        for (const SlideEntry& slide : entry.slides)
            if (isCommonStain(slide.stain) || !plain(slide.stain).contains(plain(entry.id)))
                vocabulary_ << plain(slide.stain);
    }
    // The first meaning of a term stands, so all the IDs come before anything else.
    std::vector<QString> pseudonyms;
    for (const Case& entry : project.cases) {
        const QString& pseudonym =
            pseudonyms.emplace_back(QString::fromStdString(pseudonymOf(entry.id)));
        if (const auto id = QString::fromStdString(entry.id); !add(id, pseudonym))
            for (const QString& word : {u"case "_s, u"patient "_s, u"ID "_s})
                add(word + id, word + pseudonym);
    }
    for (std::size_t i = 0; i < project.cases.size(); ++i)
        addCase(project.cases[i], pseudonyms[i]);
    addFolders(project);
}

void Identifiers::addCase(const Case& entry, const QString& pseudonym) {
    const auto addParts = [this](const QString& whole, const QRegularExpression& part) {
        for (const QRegularExpressionMatch& match : part.globalMatch(whole))
            add(match.captured(), removed);
    };
    static const QRegularExpression serialNumber(R"(\d{5,})");
    static const QRegularExpression name(R"(\p{Lu}[\p{L}\p{M}]{2,})");
    static const QRegularExpression fullName(R"(\A\p{Lu}\p{Ll}{2,}(?:[ _,^-]+\p{Lu}\p{Ll}+)+)");

    const auto id = QString::fromStdString(entry.id);
    addParts(id, serialNumber);
    addParts(fullName.match(id).captured(), name);
    for (const SlideEntry& slide : entry.slides) {
        const auto stain = QString::fromStdString(slide.stain);
        for (const std::filesystem::path& file : {slide.path, slide.features}) {
            const QString stem = toQString(file.stem());
            if (isCommonStain(stem.toStdString()))
                continue;
            const bool isUsual = plain(stem) == plain(id + ' ' + stain);
            if (isUsual && isEveryday(plain(id)))
                continue;
            add(stem, isUsual ? pseudonym + ' ' + stain : removed);
            addParts(stem, serialNumber);
        }
    }
    for (const auto& [column, value] : entry.columns) {
        if (isPersonal(column)) {
            add(QString::fromStdString(value), removed);
            if (plain(column).endsWith("name"))
                addParts(QString::fromStdString(value), name);
        }
    }
}

void Identifiers::addFolders(const Project& project) {
    std::map<std::filesystem::path, std::set<std::string_view>> casesIn;
    for (const std::filesystem::path& folder : project.folder)
        casesIn[folder];
    for (const Case& entry : project.cases)
        for (const SlideEntry& slide : entry.slides)
            for (const std::filesystem::path& file : {slide.path, slide.features})
                for (const std::filesystem::path& folder : file.parent_path())
                    if (casesIn[folder].size() < 2)
                        casesIn[folder].insert(entry.id);

    // "slides", "Positive" and "2024" tell nobody, unless they are one patient's among several.
    static const QRegularExpression common(R"(\A(?:\D*|\d{4})\z)");
    for (const auto& [folder, cases] : casesIn) {
        const QString name = plain(toQString(folder));
        const bool isOnePatients = cases.size() == 1 && project.cases.size() > 1;
        if ((isOnePatients || !common.match(name).hasMatch()) && !isCommonStain(name.toStdString()))
            add(name, removed);
    }
}

bool Identifiers::add(const QString& term, const QString& replacement) {
    const QString spaced = plain(term);
    if (isEveryday(spaced) || vocabulary_.contains(spaced))
        return false;
    replacements_.tryInsert(spaced, replacement);
    lengths_.insert(spaced.size());
    if (const QString joined = QString(spaced).remove(' '); joined != spaced)
        add(joined, replacement);
    return true;
}

QString Identifiers::withoutTerms(const QString& text) const {
    const PlainForm form(text);
    QString result;
    qsizetype copied = 0;
    for (qsizetype at = 0; at < form.text.size(); ++at) {
        const bool isInNumber = continuesANumber(text, form.origins[at]);
        for (const qsizetype length : lengths_) {
            if (at + length > form.text.size())
                continue;
            const QStringView term = QStringView(form.text).sliced(at, length);
            // P017b is a block of P017.
            const bool ends = form.breaksAt(at + length) ||
                              (length >= 4 && term.front().isLetter() && term.back().isDigit() &&
                               form.text[at + length].isLetter());
            const bool standsAlone = !isInNumber && form.breaksAt(at) && ends;
            if (!standsAlone && !isUnmistakable(term))
                continue;
            if (const auto found = replacements_.find(term); found != replacements_.end()) {
                result += text.sliced(copied, std::max(form.origins[at], copied) - copied) + *found;
                at += length - 1;
                copied = form.origins[at] + 1;
                break;
            }
        }
    }
    return result + text.sliced(copied);
}

std::string Identifiers::replacedIn(std::string_view text) const {
    return withoutTerms(withoutPaths(QString::fromUtf8(text))).toStdString();
}

} // namespace stainscope
