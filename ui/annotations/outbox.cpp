#include "ui/annotations/outbox.h"

#include "core/cohort/annotations/annotation_store.h"

#include <algorithm>
#include <exception>
#include <set>
#include <utility>

namespace stainscope {

void Outbox::add(const SlideChanges& changes) {
    const std::scoped_lock lock(listing_);
    waiting_.append_range(changes);
}

SlideChanges Outbox::waiting() const {
    const std::scoped_lock lock(listing_);
    return waiting_;
}

std::string Outbox::save() {
    const std::scoped_lock oneAtATime(saving_);
    std::string problem;
    std::set<std::pair<std::filesystem::path, std::string>> heldUp;
    for (const auto& next : waiting()) {
        const std::pair place(next->project->folder, next->fingerprint);
        if (heldUp.contains(place))
            continue;
        try {
            saveAnnotationChange(*next->project, next->fingerprint, next->change);
            const std::scoped_lock lock(listing_);
            waiting_.erase(std::ranges::find(waiting_, next));
        } catch (const std::exception& error) {
            problem = error.what();
            heldUp.insert(place);
        }
    }
    return problem;
}

} // namespace stainscope
