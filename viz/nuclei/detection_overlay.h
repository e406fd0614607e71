#pragma once

#include "core/pipeline/nuclei/slide_nuclei.h"
#include "viz/nuclei/pane_key.h"
#include "viz/view/overlay.h"

#include <map>
#include <memory>

namespace stainscope {

class NucleusCells;

/// A dot on each nucleus, in the colour of its class if it has one, with a key that counts them.
class DetectionOverlay : public Overlay {
public:
    /// Before it is shown.
    void add(std::size_t slide, const SlideNuclei& nuclei, double mpp);

    [[nodiscard]] bool isEmpty() const { return slides_.empty(); }

    void paintPane(QPainter& painter, const PaneGeometry& pane) const override;
    [[nodiscard]] std::shared_ptr<const Overlay>
    scrubbed(const std::function<std::string(std::string_view)>& scrub) const override;

private:
    struct Dots {
        std::shared_ptr<const NucleusCells> cells;
        std::vector<SlideOutline> regions;
        /// The count, and then the classes.
        std::vector<KeyEntry> key;
    };

    std::map<std::size_t, Dots> slides_;
};

} // namespace stainscope
