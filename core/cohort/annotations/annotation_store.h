#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/cohort/project.h"

#include <string>
#include <vector>

// A slide's annotations are a folder of changes, named after the slide's fingerprint. A save adds
// one file, so it costs no more than the change, and cannot overwrite another program's.
namespace stainscope {

/// Oldest first, and in the colours of the project's classes.
std::vector<Annotation> loadAnnotations(const Project& project, const std::string& fingerprint);

/// Whole or, with an Error, not at all. Saving the same change twice does no harm.
void saveAnnotationChange(const Project& project, const std::string& fingerprint,
                          const AnnotationChange& change);

/// The standard classes, then the project's own.
std::vector<AnnotationClass> loadAnnotationClasses(const Project& project);
/// Adds the class to the project, or gives the one of that name its colour.
void saveAnnotationClass(const Project& project, const AnnotationClass& added);

} // namespace stainscope
