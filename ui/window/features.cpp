#include "ui/window/features.h"

#include "ui/annotations/add_annotations.h"
#include "ui/export/add_exports.h"
#include "ui/measure/add_measuring.h"
#include "ui/nuclei/add_nuclei.h"
#include "ui/reading/add_reading.h"

namespace stainscope {

void addFeatures(Workbench& bench) {
    addReading(bench);

    addAnnotations(bench);

    addMeasuring(bench);

    addNuclei(bench);

    addExports(bench);
}

} // namespace stainscope
