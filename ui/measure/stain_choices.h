#pragma once

#include "ui/jobs/job.h"
#include "viz/measure/stain_view.h"

#include <QObject>

#include <atomic>
#include <map>
#include <memory>
#include <optional>
#include <string>

namespace stainscope {

class CaseViewer;
class Document;

/// The project's DAB thresholds and the chosen view of the stains, which it keeps in the viewer.
class StainChoices : public QObject {
    Q_OBJECT

public:
    /// Empty for the slides' own colours.
    using View = std::optional<StainView::Kind>;

    StainChoices(Document& document, CaseViewer& viewer, QObject* parent = nullptr);

    [[nodiscard]] const DabThresholds& thresholds() const { return thresholds_; }
    /// False while the project's are being read, and if they could not be.
    [[nodiscard]] bool canSetThresholds() const { return areThresholdsRead_; }
    /// Saved at once.
    void setThreshold(const std::string& stain, double threshold);

    [[nodiscard]] View view() const { return view_; }
    void setView(View view);

Q_SIGNALS:
    void thresholdsChanged();
    void viewChanged();

private:
    void readThresholds();
    void updateViewer();

    Document& document_;
    CaseViewer& viewer_;

    DabThresholds thresholds_;
    bool areThresholdsRead_ = false;
    /// By stain: tells its last write that a later one follows.
    std::map<std::string, std::shared_ptr<std::atomic<bool>>> isSuperseded_;

    View view_;
    /// Empty until they are first needed for the case.
    StainSeparations separations_;

    LatestJob thresholdsJob_;
    LatestJob separationsJob_;
};

} // namespace stainscope
