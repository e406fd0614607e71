#pragma once

#include "ui/annotations/annotation_set.h"
#include "ui/window/workbench.h"

#include <QObject>

namespace stainscope {

/// Tells the user when saving fails, and keeps the window from closing on unsaved annotations.
/// When the user comes back from another program, it takes in what that may have saved.
class SaveGuard : public QObject {
    Q_OBJECT

public:
    SaveGuard(Workbench& bench, AnnotationSet& set);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void askBeforeLosing();

    Workbench& bench_;
    AnnotationSet& set_;
    bool mayLose_ = false;
};

} // namespace stainscope
