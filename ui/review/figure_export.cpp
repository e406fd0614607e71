#include "ui/review/figure_export.h"

#include "core/io/files.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "viz/figures/save_figure.h"
#include "viz/view/scene_figure.h"

#include <QClipboard>
#include <QDir>
#include <QGuiApplication>

#include <algorithm>

namespace stainscope {

namespace {

constexpr auto folderKey = "figureFolder";

} // namespace

FigureExport::FigureExport(Document& document, Preferences& preferences, QWidget* window)
    : QObject(window), document_(document), preferences_(preferences), window_(window) {}

std::function<Figure(const Progress&)> FigureExport::figureOf(const Scene& scene) const {
    QString title;
    QStringList notes;
    if (std::ranges::any_of(scene.slides.slides, [](const CaseSlide& each) {
            return each.slide && each.slide->info().synthetic;
        }))
        notes << tr("Synthetic tissue.");
    if (const auto analysis = document_.analysis()) {
        const Explanation& explanation = analysis->explanation;
        title = tr("Predicted: %1, %2")
                    .arg(QString::fromStdString(explanation.classes.at(explanation.predictedClass)),
                         probabilityText(explanation.probabilities.at(explanation.predictedClass)));
        // The warnings themselves may name files.
        if (!analysis->warnings.empty())
            notes << tr("The verdict comes with warnings (%1).").arg(analysis->warnings.size());
        notes << tr("For research use only.");
    }
    return [scene, title, note = notes.join(' ')](const Progress& progress) {
        return captioned(sceneFigure(scene, progress), title, note);
    };
}

void FigureExport::askToSave(const Scene& scene) {
    const auto save = [this, figure = figureOf(scene)](const auto& paths) {
        const std::filesystem::path& path = paths.front();
        preferences_.settings().setValue(folderKey, toQString(path.parent_path()));
        document_.jobs().start(
            Lane::Quick, tr("Exporting the figure"), this,
            [figure, path](const Progress& progress) { saveFigure(path, figure(progress)); },
            [this, path] { Q_EMIT finished(tr("Saved %1").arg(toQString(path))); });
    };
    const QDir folder(preferences_.settings().value(folderKey, QDir::homePath()).toString());
    askWhereToSave(window_, tr("Export the view as a figure"), folder.filePath("figure"),
                   figureFileFilter(), save);
}

void FigureExport::copyToClipboard(const Scene& scene) {
    document_.jobs().start(
        Lane::Quick, tr("Copying the figure"), this,
        [figure = figureOf(scene)](const Progress& progress) {
            return renderFigure(figure(progress), printDpi / 2);
        },
        [this](const QImage& image) {
            QGuiApplication::clipboard()->setImage(image);
            Q_EMIT finished(tr("The figure is on the clipboard"));
        });
}

} // namespace stainscope
