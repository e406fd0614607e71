#pragma once

#include "core/tissue/nucleus.h"
#include "ui/document/document.h"

#include <QObject>

#include <map>
#include <vector>

class QAction;

namespace stainscope {

class AnnotationSet;
class Workbench;

/// The shown case's detected or imported nuclei over its tissue, and the commands that find them
/// and choose which of them models see. It needs no model.
class NucleiLayer : public QObject {
    Q_OBJECT

public:
    NucleiLayer(Workbench& bench, AnnotationSet& annotations);

    /// After the nuclei that models see have changed on disk: shows them, and drops stale answers.
    void nucleiChanged();

private:
    class RegionEdit;

    struct Region {
        std::size_t slide = 0;
        /// None for the whole slide.
        std::vector<SlideOutline> outlines;
    };

    [[nodiscard]] std::optional<Region> selectedRegion() const;
    void updateActions();
    void reload(bool saysIfEmpty = false);
    void detect();
    void limitModels(const Region& region);

    Workbench& bench_;
    Document& document_;
    AnnotationSet& annotations_;
    QAction* show_ = nullptr;
    QAction* detect_ = nullptr;
    QAction* limit_ = nullptr;

    /// By slide: where the user asked for nuclei on this visit. No outlines is everywhere.
    std::map<std::size_t, std::vector<SlideOutline>> searched_;
    LatestJob loading_;
    LatestJob detecting_;
};

} // namespace stainscope
