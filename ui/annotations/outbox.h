#pragma once

#include "core/cohort/annotations/annotation.h"
#include "core/cohort/project.h"

#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace stainscope {

/// A change together with where it belongs, so that no later switch of case can misplace it.
struct SlideChange {
    std::shared_ptr<const Project> project;
    std::string fingerprint;
    AnnotationChange change;
};

using SlideChanges = std::vector<std::shared_ptr<const SlideChange>>;

/// Changes on their way to disk. One that fails stays, and holds up the later ones of its slide.
/// Safe on any thread.
class Outbox {
public:
    void add(const SlideChanges& changes);
    [[nodiscard]] SlideChanges waiting() const;
    /// Saves what it can. Returns why the rest is still waiting, or nothing.
    std::string save();

private:
    mutable std::mutex listing_;
    SlideChanges waiting_;
    std::mutex saving_;
};

} // namespace stainscope
