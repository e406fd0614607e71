#include "ui/annotations/annotation_files.h"

#include "core/io/files.h"
#include "core/pipeline/case_annotations.h"
#include "ui/document/document.h"
#include "ui/viewer/case_viewer.h"
#include "ui/widgets/dialogs.h"
#include "viz/annotations/heatmap_tiles.h"

#include <QDropEvent>
#include <QFileInfo>
#include <QMimeData>

#include <algorithm>
#include <utility>

namespace stainscope {
namespace {

namespace fs = std::filesystem;

/// Empty unless all of them hold annotations, so that a drop of slides still opens them.
std::vector<fs::path> annotationFilesIn(const QMimeData& dropped) {
    std::vector<fs::path> files;
    for (const QUrl& url : dropped.urls()) {
        const QFileInfo file(url.toLocalFile());
        if (!QStringList{"geojson", "json", "xml"}.contains(file.suffix(), Qt::CaseInsensitive) ||
            file.fileName() == "project.json")
            return {};
        files.push_back(toPath(file.filePath()));
    }
    return files;
}

} // namespace

AnnotationFiles::AnnotationFiles(Workbench& bench, AnnotationLayer& layer)
    : QObject(&layer), bench_(bench), layer_(layer) {
    layer.viewer().setAcceptDrops(true);
    layer.viewer().installEventFilter(this);
}

bool AnnotationFiles::eventFilter(QObject* /*watched*/, QEvent* event) {
    if (event->type() != QEvent::DragEnter && event->type() != QEvent::Drop)
        return false;
    auto& drop = static_cast<QDropEvent&>(*event);
    const std::vector<fs::path> files = annotationFilesIn(*drop.mimeData());
    if (files.empty())
        return false;
    drop.setDropAction(Qt::CopyAction);
    drop.accept();
    for (const PaneGeometry& pane : layer_.viewer().paneGeometries())
        if (event->type() == QEvent::Drop && pane.frame.contains(drop.position()))
            importOnto(pane.slide, files);
    return true;
}

QString AnnotationFiles::stainOf(std::size_t slide) const {
    return QString::fromStdString(layer_.slides().slides.at(slide).entry.stain);
}

void AnnotationFiles::askToImport() {
    const std::size_t slide = layer_.viewer().activeSlide();
    askForPaths(bench_.frame(), tr("Import annotations onto %1").arg(stainOf(slide)),
                QFileDialog::ExistingFiles,
                tr("QuPath's GeoJSON and ASAP's XML (*.geojson *.json *.xml);;All files (*)"),
                [this, slide](const std::vector<fs::path>& files) { importOnto(slide, files); });
}

void AnnotationFiles::importOnto(std::size_t slide, const std::vector<fs::path>& files) {
    if (!layer_.set().isReady() || slide >= layer_.slides().slides.size()) {
        bench_.warn(tr("Nothing was imported, because this case's own annotations have not been "
                       "read."));
        return;
    }
    const auto read = [files, on = layer_.slides().slides[slide],
                       existing = layer_.set().shared()](const Progress& progress) {
        return planAnnotationImport(readAnnotationFiles(files, on, progress), on, *existing,
                                    OnSameId::Replace);
    };
    const auto add = [this, stain = stainOf(slide), caseId = layer_.slides().id,
                      folder = bench_.document().project().folder](AnnotationImport plan) {
        if (layer_.slides().id != caseId || bench_.document().project().folder != folder) {
            bench_.warn(tr("Nothing was imported, because the case was left meanwhile."));
            return;
        }
        const QString news = tr("Imported onto %1: %L2 new, %L3 updated, %L4 there already.")
                                 .arg(stain)
                                 .arg(plan.put.size() - plan.replacedCount)
                                 .arg(plan.replacedCount)
                                 .arg(plan.knownCount);
        layer_.set().apply({.put = std::move(plan.put)}, tr("Import annotations"));
        layer_.setShown(true);
        bench_.tell(news);
    };
    bench_.document().jobs().start(Lane::Quick, tr("Importing annotations"), this, read, add);
}

void AnnotationFiles::askToExport(ExportedShapes shapes) {
    const std::size_t slide = layer_.viewer().activeSlide();
    const auto isExported = [&](const Annotation& annotation) {
        return shapes == ExportedShapes::OfEveryStain ||
               annotation.slide == layer_.slides().slides.at(slide).fingerprint;
    };
    if (std::ranges::none_of(layer_.set().all(), isExported)) {
        bench_.warn(tr("Nothing was drawn on %1. Click the pane of the stain whose annotations you "
                       "want to export.")
                        .arg(stainOf(slide)));
        return;
    }
    askToSave(tr("Export the annotations on %1"), slide, "annotations",
              [slides = layer_.slides(), all = layer_.set().shared(), slide, shapes] {
                  return annotationsOn(slides, *all, slide, shapes);
              });
}

void AnnotationFiles::askToExportHeatmap() {
    const Scene scene = layer_.viewer().scene();
    const std::size_t slide = layer_.viewer().activeSlide();
    if (!scene.heatmap || !scene.gridOf(slide)) {
        bench_.warn(tr("%1 shows no heatmap to export.").arg(stainOf(slide)));
        return;
    }
    askToSave(tr("Export the heatmap of %1"), slide, "heatmap",
              [heatmap = scene.heatmap, patches = scene.patches, slide] {
                  return heatmapTiles(*heatmap, *patches, slide);
              });
}

void AnnotationFiles::askToSave(const QString& title, std::size_t slide, const std::string& what,
                                Shapes shapes) {
    Document& document = bench_.document();
    const auto ask = [this, &document, title = title.arg(stainOf(slide)), slides = layer_.slides(),
                      slide, what, shapes = std::move(shapes)](const Anonymiser& anonymiser) {
        const auto save = [=, this, &document](const std::vector<fs::path>& paths) {
            const auto write = [=](const Progress&) {
                writeGeoJsonFile(paths.front(), shapes(), slides.slides[slide], anonymiser);
            };
            document.jobs().start(Lane::Write, {}, this, write, [=, this] {
                bench_.tell(tr("Saved %1").arg(toQString(paths.front().filename())));
            });
        };
        askWhereToSave(bench_.frame(), title,
                       QString::fromStdString(geoJsonFileName(slides, slide, what, anonymiser)),
                       tr("GeoJSON (*.geojson)"), save);
    };
    document.jobs().start(
        Lane::Read, {}, this,
        [project = document.sharedProject(), naming = document.exportNaming()](const Progress&) {
            return Anonymiser(*project, naming);
        },
        ask);
}

} // namespace stainscope
