#pragma once

#include "core/base/progress.h"
#include "core/pipeline/held_out_map.h"
#include "core/pipeline/nuclei/nuclei_store.h"
#include "core/stats/bootstrap.h"

#include <map>
#include <optional>
#include <string>
#include <vector>

// Whether attention, which learns from the labels of images alone, finds the nuclei of one class.
namespace stainscope {

/// The imported nuclei that have classes.
struct NucleusLabels {
    /// By case and slide. Only cases that have some are here.
    std::map<std::string, std::vector<ImportedNuclei>> cases;
    /// Sorted.
    std::vector<std::string> classes;
    /// Some slide of the cases, labelled or not, is the phantom's.
    bool synthetic = false;
};

NucleusLabels loadNucleusLabels(const Project& project, const std::vector<std::string>& caseIds,
                                const Progress& progress = {});

/// The class whose presence in a case best follows one of the cases' labels. No model has a say.
/// Empty if there are no classes.
std::string classBehindLabels(const Project& project, const NucleusLabels& labels);

/// One image's labelled nuclei, each with the attention on it, scaled as the image's map is. In a
/// map of patches that is its patch's, and 0 if that was dropped. Those that the map does not
/// cover are left out.
std::vector<Scored> scoreNuclei(const HeldOutMap& map, const std::vector<ImportedNuclei>& slides,
                                const std::string& nucleusClass, bool mapIsOfNuclei);

/// The same for each image that a run has tested on.
std::vector<std::vector<Scored>> scoreNuclei(const Project& project, const std::string& runKey,
                                             const NucleusLabels& labels,
                                             const std::string& nucleusClass, bool mapsAreOfNuclei);

struct NucleusRoc {
    /// Thinned to at most about 400 points.
    std::vector<CurvePoint> curve;
    /// Over all the nuclei, with the interval from drawing whole images again.
    Estimate auc;
    /// The mean of each image's own, which no scaling affects.
    double aucWithinImages = 0;
    std::size_t images = 0;
    std::size_t positives = 0;
    std::size_t negatives = 0;
};

/// Attention is a share within an image, so only those with nuclei of both kinds count. Empty if
/// there are none. `progress` only cancels.
std::optional<NucleusRoc> nucleusRoc(const std::vector<std::vector<Scored>>& images,
                                     const Progress& progress = {});

} // namespace stainscope
