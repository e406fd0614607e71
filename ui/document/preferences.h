#pragma once

#include <QSettings>

#include <filesystem>
#include <string>

namespace stainscope {

/// What the window remembers about its user. Never a token, and nothing of it is in a project.
class Preferences {
public:
    /// Everything is kept within `folder`.
    explicit Preferences(const std::filesystem::path& folder);

    /// Holds the projects of slides that were opened without one.
    [[nodiscard]] std::filesystem::path projectsFolder() const { return folder_ / "projects"; }

    /// Projects and slide folders, newest first.
    [[nodiscard]] QStringList recent() const;
    void addRecent(const QString& path);
    void clearRecent();

    /// Empty if none was chosen in that project.
    [[nodiscard]] std::string lastModel(const std::filesystem::path& project) const;
    void setLastModel(const std::filesystem::path& project, const std::string& name);

    [[nodiscard]] bool hasAcceptedLicence(const QString& encoder) const;
    void acceptLicence(const QString& encoder);

    /// For what a single widget remembers.
    [[nodiscard]] QSettings& settings() { return settings_; }

private:
    std::filesystem::path folder_;
    QSettings settings_;
};

} // namespace stainscope
