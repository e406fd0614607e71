#include "ui/document/preferences.h"

#include "core/io/files.h"

namespace stainscope {

namespace {

constexpr auto recentKey = "recent";
constexpr auto licencesKey = "acceptedLicences";

std::string modelKey(const std::filesystem::path& project) {
    return "lastModel/" + digest(project.string());
}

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

std::string Preferences::lastModel(const std::filesystem::path& project) const {
    return settings_.value(modelKey(project)).toString().toStdString();
}

void Preferences::setLastModel(const std::filesystem::path& project, const std::string& name) {
    settings_.setValue(modelKey(project), QString::fromStdString(name));
}

bool Preferences::hasAcceptedLicence(const QString& encoder) const {
    return settings_.value(licencesKey).toStringList().contains(encoder);
}

void Preferences::acceptLicence(const QString& encoder) {
    if (!hasAcceptedLicence(encoder))
        settings_.setValue(licencesKey, settings_.value(licencesKey).toStringList() << encoder);
}

} // namespace stainscope
