#include "ui/document/preferences.h"

#include "core/io/files.h"

namespace stainscope {

namespace {

constexpr auto recentKey = "recent";
constexpr auto licencesKey = "acceptedLicences";

} // namespace

Preferences::Preferences(const std::filesystem::path& folder)
    : folder_(folder), settings_(toQString(folder / "window.ini"), QSettings::IniFormat) {}

QStringList Preferences::recent() const {
    return settings_.value(recentKey).toStringList();
}

void Preferences::addRecent(const QString& path) {
    QStringList paths = QStringList(path) + recent();
    paths.removeDuplicates();
    settings_.setValue(recentKey, paths.mid(0, 8));
}

void Preferences::clearRecent() {
    settings_.remove(recentKey);
}

bool Preferences::hasAcceptedLicence(const QString& encoder) const {
    return settings_.value(licencesKey).toStringList().contains(encoder);
}

void Preferences::acceptLicence(const QString& encoder) {
    if (!hasAcceptedLicence(encoder))
        settings_.setValue(licencesKey, settings_.value(licencesKey).toStringList() << encoder);
}

} // namespace stainscope
