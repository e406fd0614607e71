#pragma once

#include "core/io/files.h"
#include "core/pipeline/case_slides.h"
#include "core/pipeline/new_project.h"
#include "core/pipeline/nuclei/nuclei_store.h"

#include <QImage>
#include <QPainter>

#include <filesystem>
#include <format>
#include <random>

namespace stainscope::test {

/// Small H&E pictures `p0`, `p1`, … with nuclei on a loose grid. The odd ones are labelled `yes`,
/// and their left three columns are large `epithelial` nuclei. All others are `stromal`.
struct LabelledNuclei {
    static constexpr int across = 8;
    static constexpr int pitch = 39;
    static constexpr std::size_t perCase = across * across;

    int caseCount = 12;

    static ImportedNuclei nucleiOf(int index) {
        std::mt19937 engine(index);
        const auto place = [&](int step) {
            return (step + 0.5) * pitch + static_cast<int>(engine() % 13) - 6;
        };
        ImportedNuclei nuclei{.classes = {"stromal", "epithelial"}};
        for (int row = 0; row < across; ++row) {
            for (int column = 0; column < across; ++column) {
                nuclei.centres.push_back({place(column), place(row)});
                nuclei.labels.push_back(index % 2 == 1 && column < 3 ? 1 : 0);
            }
        }
        return nuclei;
    }

    /// A saved project with nine patches a case, and no centres imported.
    [[nodiscard]] Project write(const std::filesystem::path& root) const {
        makeFolder(root / "slides");
        for (int index = 0; index < caseCount; ++index)
            pictureOf(index).save(toQString(root / "slides" / std::format("p{}.png", index)));
        Project project =
            planProject(
                {.folder = root / "project",
                 .slides = {root / "slides"},
                 .settings = {.encoder = "builtin", .patchMpp = 0.255, .fallbackMpp = 0.55}})
                .project;
        for (Case& entry : project.cases)
            entry.label = indexOf(entry) % 2 == 1 ? "yes" : "no";
        saveNewProject(project);
        return project;
    }

    static void import(const Project& project) {
        for (const Case& entry : project.cases)
            saveImportedNuclei(project, openCase(project, entry.id).slides.front().fingerprint,
                               nucleiOf(indexOf(entry)));
    }

private:
    static int indexOf(const Case& entry) { return std::stoi(entry.id.substr(1)); }

    static QImage pictureOf(int index) {
        QImage picture(across * pitch, across * pitch, QImage::Format_RGB32);
        std::mt19937 engine(index);
        for (int y = 0; y < picture.height(); ++y) {
            for (int x = 0; x < picture.width(); ++x) {
                const int grain = static_cast<int>(engine() % 24);
                picture.setPixel(x, y, qRgb(220 + grain, 150 + grain, 185 + grain));
            }
        }
        QPainter painter(&picture);
        painter.setRenderHint(QPainter::Antialiasing);
        painter.setPen(Qt::NoPen);
        const ImportedNuclei nuclei = nucleiOf(index);
        for (std::size_t i = 0; i < nuclei.centres.size(); ++i) {
            const bool isLarge = nuclei.labels[i] == 1;
            painter.setBrush(isLarge ? QColor(60, 35, 120) : QColor(105, 70, 150));
            painter.drawEllipse(QPointF(nuclei.centres[i].x, nuclei.centres[i].y), isLarge ? 9 : 6,
                                isLarge ? 8 : 4.5);
        }
        return picture;
    }
};

} // namespace stainscope::test
