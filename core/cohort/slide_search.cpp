#include "core/cohort/slide_search.h"

#include "core/base/error.h"
#include "core/cohort/project.h"
#include "core/cohort/stain_names.h"

#include <QDir>

#include <algorithm>
#include <set>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t maxFiles = 200'000;

/// The files of one DICOM slide are its levels, whose names tell no stain.
bool isDicomLevel(const QFileInfo& file) {
    if (file.suffix().compare("dcm", Qt::CaseInsensitive) != 0)
        return false;
    return !isCommonStain(file.completeBaseName().section('_', -1).toStdString());
}

class Walk {
public:
    Walk(fs::path root, std::function<bool(const fs::path&)> isWanted)
        : root_(std::move(root)), isWanted_(std::move(isWanted)) {}

    FileSearch run() && {
        visit(root_);
        return std::move(result_);
    }

private:
    void visit(const fs::path& folder) {
        // Links may lead in circles.
        if (!visited_.insert(fs::canonical(folder)).second)
            return;
        const QDir listing(folder);
        if (!listing.isReadable())
            throw Error("The folder {} cannot be read.", folder.string());

        const auto files = listing.entryInfoList(QDir::Files | QDir::System, QDir::Name);
        const bool isDicomSlide = std::ranges::count_if(files, isDicomLevel) > 1;
        if (isDicomSlide)
            add(std::ranges::find_if(files, isDicomLevel)->filesystemFilePath(),
                fs::path(folder == root_ ? folder.filename() : folder.lexically_relative(root_)) +=
                ".dcm");
        for (const QFileInfo& file : files)
            if (!isDicomSlide || !isDicomLevel(file))
                add(file.filesystemFilePath(), file.filesystemFilePath().lexically_relative(root_));

        for (const QFileInfo& child :
             listing.entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name))
            if (!isProject(child.filesystemFilePath()) &&
                !QFile::exists(child.filePath() + ".mrxs"))
                visit(child.filesystemFilePath());
    }

    void add(const fs::path& path, const fs::path& name) {
        if (result_.found.size() + result_.passedOver.size() >= maxFiles)
            throw Error("{} holds more than {} files. Choose the folder that has the slides.",
                        root_.string(), maxFiles);
        if (isWanted_(path))
            result_.found.push_back({path, name});
        else
            result_.passedOver.push_back(name);
    }

    fs::path root_;
    std::function<bool(const fs::path&)> isWanted_;
    std::set<fs::path> visited_;
    FileSearch result_;
};

} // namespace

FileSearch searchFiles(const fs::path& place,
                       const std::function<bool(const fs::path&)>& isWanted) {
    if (!fs::exists(place))
        throw Error("There is no file or folder {}.", place.string());
    if (fs::is_directory(place))
        return Walk(fs::canonical(place), isWanted).run();
    const fs::path folder = fs::canonical(fs::absolute(place).parent_path());
    // A file that is named after its stain alone belongs to the patient whose folder it is in.
    const bool isStainOnly = isCommonStain(place.stem().string());
    return {.found = {{folder / place.filename(),
                       isStainOnly ? folder.filename() / place.filename() : place.filename()}}};
}

} // namespace stainscope
