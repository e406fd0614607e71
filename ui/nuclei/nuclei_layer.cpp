#include "ui/nuclei/nuclei_layer.h"

#include "core/pipeline/case_annotations.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/pipeline/nuclei/regions.h"
#include "ui/annotations/annotation_set.h"
#include "ui/nuclei/nuclei_import.h"
#include "ui/viewer/case_viewer.h"
#include "ui/window/workbench.h"
#include "viz/nuclei/detection_overlay.h"

#include <QMenu>

#include <ranges>
#include <utility>

namespace stainscope {
namespace {

constexpr auto layerName = "nuclei";

} // namespace

class NucleiLayer::RegionEdit : public QUndoCommand {
public:
    RegionEdit(NucleiLayer& layer, std::string fingerprint, std::vector<SlideOutline> before,
               std::vector<SlideOutline> after)
        : QUndoCommand(after.empty() ? NucleiLayer::tr("Let models see all nuclei")
                                     : NucleiLayer::tr("Limit the nuclei that models see")),
          layer_(layer), caseId_(layer.document_.caseId()), fingerprint_(std::move(fingerprint)),
          before_(std::move(before)), after_(std::move(after)) {}

    void undo() override { save(before_); }
    void redo() override { save(after_); }

private:
    void save(const std::vector<SlideOutline>& regions) {
        Document& document = layer_.document_;
        document.showCase(caseId_);
        document.jobs().start(
            Lane::Write, {}, &layer_,
            [project = document.sharedProject(), fingerprint = fingerprint_,
             regions](const Progress&) { saveNucleusRegions(*project, fingerprint, regions); },
            [layer = &layer_] { layer->nucleiChanged(); });
    }

    NucleiLayer& layer_;
    std::string caseId_;
    std::string fingerprint_;
    std::vector<SlideOutline> before_;
    std::vector<SlideOutline> after_;
};

NucleiLayer::NucleiLayer(Workbench& bench, AnnotationSet& annotations)
    : QObject(bench.frame()), bench_(bench), document_(bench.document()),
      annotations_(annotations) {
    using enum Workbench::Needs;
    QMenu& menu = *bench.menu(Workbench::Menu::Measure).addMenu(tr("&Nuclei"));
    show_ = bench.addCommand(menu, {"showNuclei", tr("Show nuclei"), Qt::Key_I, Case,
                                    [this] { reload(true); }, "nuclei"});
    show_->setCheckable(true);
    bench.addButton(show_);
    detect_ =
        bench.addCommand(menu, {"detectNuclei", {}, tr("Shift+I"), Case, [this] { detect(); }});
    menu.addSeparator();
    addImportCommands(bench, menu, *this);
    menu.addSeparator();
    limit_ = bench.addCommand(menu, {"limitNuclei",
                                     tr("Limit models to the nuclei in the selected shape"),
                                     {},
                                     Nothing,
                                     [this] { limitModels(selectedRegion().value()); }});
    bench.addCommand(
        menu, {"unlimitNuclei", tr("Let models see all nuclei of this slide"), {}, Case, [this] {
                   limitModels({bench_.viewer().activeSlide(), {}});
               }});

    connect(&annotations, &AnnotationSet::selectionChanged, this, &NucleiLayer::updateActions);
    connect(&document_, &Document::caseChanged, this, [this] {
        detecting_.cancel();
        searched_.clear();
    });
    connect(&document_, &Document::projectChanged, this, [this] { searched_.clear(); });
    connect(&document_, &Document::slidesChanged, this, &NucleiLayer::updateActions);
    // A model of nuclei may have detected them.
    for (const auto signal :
         {&Document::slidesChanged, &Document::analysisChanged, &Document::hiddenCasesChanged})
        connect(&document_, signal, this, [this] { reload(); });
    updateActions();
}

std::optional<NucleiLayer::Region> NucleiLayer::selectedRegion() const {
    const Annotation* selected = annotations_.selectedRegion();
    if (!selected)
        return std::nullopt;
    const CaseSlides& slides = document_.slides();
    // In the pane that was last clicked, which may show it through the alignment.
    const std::size_t slide = bench_.viewer().activeSlide();
    if (slide < slides.slides.size())
        if (const auto roi = roiOn(slides, *selected, slide))
            return Region{slide, outlinesOf(*roi)};
    return slideOf(slides, *selected).transform([&](std::size_t own) {
        return Region{own, outlinesOf(selected->roi)};
    });
}

void NucleiLayer::updateActions() {
    const bool hasRegion = selectedRegion().has_value();
    detect_->setText(hasRegion ? tr("Detect nuclei in the selected shape")
                               : tr("Detect nuclei on this slide"));
    limit_->setEnabled(hasRegion);
}

void NucleiLayer::nucleiChanged() {
    searched_.clear();
    show_->setChecked(true);
    // Cell counts and the focus score rest on the nuclei too. The second signal reloads this layer.
    Q_EMIT document_.slideEdited();
    Q_EMIT document_.slidesChanged();
    document_.refreshAnalysis();
    document_.refreshVerdicts();
}

void NucleiLayer::reload(bool saysIfEmpty) {
    loading_.cancel();
    if (!show_->isChecked() || document_.slides().slides.empty()) {
        bench_.viewer().setOverlay(layerName, nullptr);
        return;
    }
    loading_ = document_.jobs().start(
        Lane::Quick, {}, this,
        [project = document_.sharedProject(), slides = document_.slides(), searched = searched_,
         isBlind = document_.isHidden(document_.caseId())](const Progress& progress) {
            auto overlay = std::make_shared<DetectionOverlay>();
            for (const auto& [index, slide] : std::views::enumerate(slides.slides)) {
                if (!slide.slide)
                    continue;
                const auto regions = searched.find(index);
                auto nuclei = regions == searched.end()
                                  ? knownNuclei(*project, slide)
                                  : nucleiWithin(*project, slide, regions->second, progress);
                if (!nuclei)
                    continue;
                // Imported classes may give the diagnosis away.
                if (isBlind)
                    nuclei->labels.clear();
                overlay->add(index, *nuclei, slide.mpp.value_or(0.5));
            }
            return overlay;
        },
        [this, saysIfEmpty](const std::shared_ptr<const DetectionOverlay>& overlay) {
            bench_.viewer().setOverlay(layerName, overlay);
            if (saysIfEmpty && overlay->isEmpty())
                bench_.tell(tr("This case has no nuclei yet. %1 detects them.")
                                .arg(detect_->shortcut().toString(QKeySequence::NativeText)));
        });
}

void NucleiLayer::detect() {
    const Region region = selectedRegion().value_or({bench_.viewer().activeSlide(), {}});
    const CaseSlide& slide = document_.slides().slides.at(region.slide);
    detecting_ = document_.jobs().start(
        // A whole slide takes minutes, for which nothing quick should wait.
        region.outlines.empty() ? Lane::Inference : Lane::Quick, tr("Detecting nuclei"), this,
        [project = document_.sharedProject(), slide, region](const Progress& progress) {
            const SlideNuclei found = nucleiWithin(*project, slide, region.outlines, progress);
            return std::pair(found.centres.size(), found.isImported);
        },
        [this, region](std::pair<std::size_t, bool> found) {
            const auto [earlier, isFirst] = searched_.try_emplace(region.slide, region.outlines);
            if (region.outlines.empty() || earlier->second.empty())
                earlier->second.clear();
            else if (!isFirst)
                earlier->second.append_range(region.outlines);
            bench_.tell((found.second ? tr("This slide uses imported centres: %L1 lie there")
                                      : tr("Nuclei found: %L1"))
                            .arg(found.first));
            show_->setChecked(true);
            reload();
        });
}

void NucleiLayer::limitModels(const Region& region) {
    const std::string fingerprint = document_.slides().slides.at(region.slide).fingerprint;
    // Behind any write that is still to be made.
    document_.jobs().start(
        Lane::Write, {}, this,
        [project = document_.sharedProject(), fingerprint](const Progress&) {
            return loadNucleusRegions(*project, fingerprint);
        },
        [=, this, id = document_.caseId()](std::vector<SlideOutline> before) {
            if (id != document_.caseId())
                return;
            if (before != region.outlines)
                document_.undoStack().push(
                    new RegionEdit(*this, fingerprint, std::move(before), region.outlines));
            bench_.tell(
                region.outlines.empty()
                    ? tr("Models see all nuclei of this slide")
                    : tr("On this slide, models of nuclei now see only those in the shape"));
        });
}

} // namespace stainscope
