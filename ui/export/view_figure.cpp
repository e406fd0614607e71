#include "ui/export/view_figure.h"

#include "core/base/error.h"
#include "core/pipeline/export/anonymised.h"
#include "core/pipeline/export/provenance.h"
#include "ui/document/document.h"
#include "viz/figures/probability_text.h"
#include "viz/view/scene_figure.h"

#include <QCoreApplication>

#include <utility>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(ViewFigure)
};

} // namespace

Figure viewFigure(Scene scene, const Document& document) {
    if (scene.panes.empty())
        throw Error("{}", Text::tr("No slide is shown.").toStdString());
    const Anonymiser anonymiser(document.project(), document.exportNaming());
    const auto scrub = [&](std::string_view text) { return anonymiser.scrubbed(text); };
    scene.slides = anonymised(std::move(scene.slides), anonymiser);
    for (std::shared_ptr<const Overlay>& overlay : scene.overlays)
        if (auto clean = overlay->scrubbed(scrub))
            overlay = std::move(clean);

    QString title;
    QStringList notes;
    if (isSynthetic(scene.slides))
        notes << Text::tr("Synthetic tissue.");
    if (const auto analysis = document.analysis()) {
        const Explanation& explanation = analysis->explanation;
        title = Text::tr("Predicted: %1, %2")
                    .arg(QString::fromStdString(
                             scrub(explanation.classes.at(explanation.predictedClass))),
                         probabilityText(explanation.probabilities.at(explanation.predictedClass)));
        if (!analysis->warnings.empty())
            notes
                << Text::tr("The verdict comes with warnings (%1).").arg(analysis->warnings.size());
        notes << Text::tr("For research use only.");
    }
    return captioned(sceneFigure(std::move(scene)), title, notes.join(' '));
}

} // namespace stainscope
