#include "core/pipeline/export/provenance.h"

#include <QDate>

#include <algorithm>

namespace stainscope {

Provenance provenanceOf(const Project& project, const std::string& modelName,
                        const Anonymiser& anonymiser) {
    Provenance provenance{.version = VERSION,
                          .date = QDate::currentDate().toString(Qt::ISODate).toStdString(),
                          .naming = anonymiser.naming(),
                          .minTissueShare = project.settings.minTissueShare};
    if (!modelName.empty()) {
        ModelCard card = loadModelCard(project, modelName);
        card.encoder = anonymiser.scrubbed(card.encoder);
        for (std::string& name : card.task.classes)
            name = anonymiser.scrubbed(name);
        provenance.model = {anonymiser.scrubbed(modelName), modelStamp(project, modelName),
                            std::move(card)};
    }
    return provenance;
}

bool isSynthetic(const CaseSlides& slides) {
    return std::ranges::any_of(slides.slides, [](const CaseSlide& slide) {
        return slide.slide && slide.slide->info().synthetic;
    });
}

} // namespace stainscope
