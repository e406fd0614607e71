#pragma once

#include "core/pipeline/annotation_export.h"
#include "ui/annotations/annotation_layer.h"
#include "ui/window/workbench.h"

#include <QObject>

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

namespace stainscope {

/// The window's imports and exports. They concern the active pane's slide, or the one that a file
/// is dropped on.
class AnnotationFiles : public QObject {
    Q_OBJECT

public:
    AnnotationFiles(Workbench& bench, AnnotationLayer& layer);

    void askToImport();
    void importOnto(std::size_t slide, const std::vector<std::filesystem::path>& files);
    void askToExport(ExportedShapes shapes);
    void askToExportHeatmap();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    using Shapes = std::function<std::vector<Annotation>()>;

    [[nodiscard]] QString stainOf(std::size_t slide) const;
    /// `shapes` runs on a worker.
    void askToSave(const QString& title, std::size_t slide, const std::string& what, Shapes shapes);

    Workbench& bench_;
    AnnotationLayer& layer_;
};

} // namespace stainscope
