#pragma once

#include "core/cohort/annotations/annotation.h"

#include <QObject>
#include <QString>

#include <memory>
#include <string>
#include <vector>

namespace stainscope {

class Document;
struct SlideChange;

/// The annotations of the document's case, and which of them are selected. Every change is saved at
/// once and can be undone. core/pipeline/case_annotations.h places them on the case's slides.
class AnnotationSet : public QObject {
    Q_OBJECT

public:
    explicit AnnotationSet(Document& document, QObject* parent = nullptr);
    ~AnnotationSet() override;

    [[nodiscard]] Document& document() const;

    /// False while they are being read, and if they could not be.
    [[nodiscard]] bool isReady() const;
    /// References and pointers into it last until changed().
    [[nodiscard]] const std::vector<Annotation>& all() const;
    /// The same, for a job or an overlay to keep. Never null.
    [[nodiscard]] std::shared_ptr<const std::vector<Annotation>> shared() const;
    /// Null if there is none.
    [[nodiscard]] const Annotation* find(const std::string& id) const;

    /// One undo step, whatever it holds. Each annotation must name a slide of the shown case, and
    /// is passed over otherwise: a job that ends after the case was left changes nothing.
    void apply(AnnotationChange change, const QString& undoText);

    /// Ids, in the order in which they were selected.
    [[nodiscard]] const std::vector<std::string>& selection() const;
    void select(std::vector<std::string> ids);
    /// The one selected last. Null if there is none.
    [[nodiscard]] const Annotation* current() const;
    /// current(), if it has an area.
    [[nodiscard]] const Annotation* selectedRegion() const;
    /// Selects it and takes the panes there.
    void reveal(const std::string& id);

    /// Asks for the tool that draws `kind`, and for what is drawn next to have that class.
    void startDrawing(Roi::Kind kind, const std::string& className);

    /// The project's, then any others that the case's annotations have.
    [[nodiscard]] std::vector<AnnotationClass> classes() const;
    /// Adds a class to the project, or recolours one.
    void defineClass(const AnnotationClass& defined);

    /// Why the last save failed. Empty if it did not. The changes are kept, and tried again.
    [[nodiscard]] const QString& saveProblem() const;
    void saveAgain();
    /// Before quitting: waits for the disk. False if something is still not saved.
    bool saveNow();
    /// Takes in what another program has saved.
    void reload();

Q_SIGNALS:
    /// all(), isReady() or classes(). The selection already fits.
    void changed();
    /// Another selection, or an edit of a selected annotation.
    void selectionChanged();
    /// The last moment to apply() what is half typed.
    void aboutToLeave();
    void revealed(const std::string& id);
    void drawingRequested(stainscope::Roi::Kind kind, const std::string& className);
    void saveProblemChanged();

private:
    class Step;
    using Changes = std::vector<std::shared_ptr<const SlideChange>>;

    void followDocument();
    void commit(const Changes& changes);
    void show(std::vector<Annotation> annotations, const Changes& changes);
    void noteSaveProblem(const std::string& problem);

    struct State;
    std::unique_ptr<State> state_;
};

} // namespace stainscope
