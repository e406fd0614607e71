#pragma once

#include "core/cohort/annotations/roi.h"

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stainscope {

struct AnnotationClass {
    /// Empty for no class.
    std::string name;
    /// 0xRRGGBB.
    std::uint32_t colour = 0;

    friend bool operator==(const AnnotationClass&, const AnnotationClass&) = default;
};

/// A random UUID, as QuPath's objects have.
std::string newAnnotationId();

/// Its texts are the user's or a stranger's: show them as plain text, and scrub them for export.
struct Annotation {
    /// QuPath's object types.
    enum class Role { Annotation, Detection, Cell, Tile };

    /// Unique in its case.
    std::string id = newAnnotationId();
    /// The fingerprint of the slide that it was drawn on, in whose pixels it is kept and measured.
    std::string slide;
    Roi roi;
    AnnotationClass classification{};
    std::string name{};
    std::string note{};
    /// 0xRRGGBB, for want of a class.
    std::optional<std::uint32_t> ownColour{};
    /// It cannot be moved or reshaped.
    bool isLocked = false;
    /// The program's suggestion, which nobody has edited yet.
    bool isProposed = false;

    Role role = Role::Annotation;
    /// Of a cell. Otherwise it has no parts.
    Roi nucleus{};
    /// Another program's, or a heatmap's. Those of detections and cells are not read.
    std::map<std::string, double> measurements{};

    /// 0xRRGGBB.
    [[nodiscard]] std::uint32_t colour() const;

    friend bool operator==(const Annotation&, const Annotation&) = default;
};

/// For export: with every text that a person may have written passed through `scrub`.
Annotation scrubbed(Annotation annotation,
                    const std::function<std::string(std::string_view)>& scrub);

/// One step of work.
struct AnnotationChange {
    /// Each replaces the annotation with its id, or else is added.
    std::vector<Annotation> put{};
    /// Ids.
    std::vector<std::string> removed{};

    [[nodiscard]] bool isEmpty() const { return put.empty() && removed.empty(); }
};

/// Keeps the order, with new annotations last.
void applyChange(std::vector<Annotation>& annotations, AnnotationChange change);

/// What every project starts with: QuPath's, and the focus score's Gland and Focus.
std::vector<AnnotationClass> standardClasses();
/// In the standard colour of that name, or else in one that follows from the name.
AnnotationClass classNamed(std::string_view name);

} // namespace stainscope
