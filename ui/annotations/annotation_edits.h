#pragma once

#include "ui/annotations/annotation_set.h"

#include <QIcon>
#include <QString>

#include <functional>
#include <string>
#include <vector>

class QMenu;

// What the tools, the menus and the panel do to annotations. Each is one undo step.
namespace stainscope {

/// What `edit` changes is no longer a proposal.
void editAnnotations(AnnotationSet& set, const std::vector<std::string>& ids,
                     const QString& undoText, const std::function<void(Annotation&)>& edit);

/// Drops what was measured on the old shape.
void reshape(Annotation& annotation, Roi roi);

void deleteSelection(AnnotationSet& set);
/// An empty name takes the class away.
void classifySelection(AnnotationSet& set, const std::string& className);
/// Unlocks them if all are locked.
void toggleSelectionLock(AnnotationSet& set);
/// Reveals the annotation that lies `steps` on in the list from the selected one.
void stepThroughAnnotations(AnnotationSet& set, int steps);

/// A stranger's file may give every shape a class of its own.
constexpr int mostClassesListed = 200;
/// Letters. In any script that is within what an import takes.
constexpr int longestTypedName = 200;

/// In the colour that it has in this case.
AnnotationClass classIn(const AnnotationSet& set, const std::string& name);
/// One action for each class, and one for none.
void addClassActions(QMenu& menu, AnnotationSet& set);
QIcon colourSwatch(std::uint32_t colour);

} // namespace stainscope
