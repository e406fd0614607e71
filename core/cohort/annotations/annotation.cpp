#include "core/cohort/annotations/annotation.h"

#include <QByteArrayView>
#include <QColor>
#include <QUuid>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>

namespace stainscope {

std::string newAnnotationId() {
    return QUuid::createUuid().toString(QUuid::WithoutBraces).toStdString();
}

std::uint32_t Annotation::colour() const {
    constexpr std::uint32_t unclassified = 0xff0000;
    return classification.name.empty() ? ownColour.value_or(unclassified) : classification.colour;
}

Annotation scrubbed(Annotation annotation,
                    const std::function<std::string(std::string_view)>& scrub) {
    for (std::string* text : {&annotation.classification.name, &annotation.name, &annotation.note})
        if (!text->empty())
            *text = scrub(*text);
    for (const auto& [name, value] : std::exchange(annotation.measurements, {}))
        annotation.measurements[scrub(name)] = value;
    return annotation;
}

void applyChange(std::vector<Annotation>& annotations, AnnotationChange change) {
    const std::unordered_set<std::string_view> removed(change.removed.begin(),
                                                       change.removed.end());
    if (!removed.empty())
        std::erase_if(annotations, [&](const Annotation& old) { return removed.contains(old.id); });

    std::unordered_map<std::string, std::size_t> waiting;
    for (std::size_t index = 0; index < change.put.size(); ++index)
        waiting[change.put[index].id] = index;
    for (Annotation& old : annotations)
        if (const auto found = waiting.extract(old.id))
            old = std::move(change.put[found.mapped()]);
    std::vector<bool> isNew(change.put.size());
    for (const auto& [id, index] : waiting)
        isNew[index] = true;
    for (std::size_t index = 0; index < isNew.size(); ++index)
        if (isNew[index])
            annotations.push_back(std::move(change.put[index]));
}

std::vector<AnnotationClass> standardClasses() {
    return {{"Tumor", 0xc80000},    {"Stroma", 0x96c896},   {"Immune cells", 0xa05aa0},
            {"Necrosis", 0x323232}, {"Other", 0xffc800},    {"Region*", 0x0000b4},
            {"Ignore*", 0xb4b4b4},  {"Positive", 0xfa3e3e}, {"Negative", 0x7070e1},
            {"Gland", 0x00c896},    {"Focus", 0xffe119}};
}

AnnotationClass classNamed(std::string_view name) {
    // So that stray spaces or decomposed accents do not make two classes of one.
    const std::string tidy =
        QString::fromUtf8(name).simplified().normalized(QString::NormalizationForm_C).toStdString();
    if (tidy.empty())
        return {};
    static const std::vector<AnnotationClass> standard = standardClasses();
    if (const auto found = std::ranges::find(standard, tidy, &AnnotationClass::name);
        found != standard.end())
        return *found;
    const int hue = qChecksum(QByteArrayView(tidy)) % 360;
    return {tidy, QColor::fromHsv(hue, 230, 215).rgb() & 0xffffff};
}

} // namespace stainscope
