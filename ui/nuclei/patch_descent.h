#pragma once

#include "core/pipeline/patch_nuclei.h"
#include "ui/document/document.h"
#include "viz/view/scene.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QWidget>

#include <optional>
#include <utility>

namespace stainscope {

class CaseViewer;
class HeatmapBar;
class NucleusInspector;

/// Takes the panes from the selected patch down to its nuclei, and back. While it is down, it
/// follows the selection, and the nuclei's map takes the place of the patches'.
class PatchDescent : public QWidget {
    Q_OBJECT

public:
    PatchDescent(Document& document, CaseViewer& viewer, HeatmapBar& bar,
                 QWidget* parent = nullptr);

    /// Whether a patch is selected whose pixels are there.
    [[nodiscard]] bool canGoDown() const;
    [[nodiscard]] bool isDown() const { return above_.has_value(); }
    void goDownOrUp();

private:
    /// Where the panes were.
    struct View {
        std::size_t slide = 0;
        Camera camera;
    };

    void followSelection();
    /// Its slide, and its square there.
    [[nodiscard]] std::pair<std::size_t, SlideRect> selectedPatch() const;
    void look();
    void load();
    void showNuclei(std::size_t slide, const PatchNuclei& found);
    void clear();
    void leave();
    void pick(std::size_t slide, SlidePoint point);
    void select(std::optional<std::size_t> node);

    Document& document_;
    CaseViewer& viewer_;
    HeatmapBar& bar_;
    QPushButton* button_ = new QPushButton;
    QComboBox* models_ = new QComboBox;
    QLabel* status_;
    QLabel* warnings_;
    NucleusInspector* inspector_;

    std::optional<View> above_;
    std::shared_ptr<const Analysis> analysis_;
    std::string preferredModel_;
    LatestJob job_;
};

} // namespace stainscope
