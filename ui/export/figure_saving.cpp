#include "ui/export/figure_saving.h"

#include "core/io/files.h"
#include "ui/document/preferences.h"
#include "ui/jobs/job_queue.h"
#include "ui/widgets/dialogs.h"
#include "ui/widgets/text.h"
#include "ui/window/workbench.h"
#include "viz/figures/save_figure.h"

#include <QClipboard>
#include <QDir>
#include <QGridLayout>
#include <QGuiApplication>
#include <QSpinBox>

#include <memory>

namespace stainscope {
namespace {

struct Text {
    Q_DECLARE_TR_FUNCTIONS(FigureSaving)
};

constexpr auto folderKey = "figureFolder";
constexpr auto dpiKey = "figureDpi";

QVariant remembered(QWidget* widget, const char* key, const QVariant& fallback) {
    const Workbench* bench = workbenchOf(widget);
    return bench ? bench->preferences().settings().value(key, fallback) : fallback;
}

void remember(QWidget* widget, const char* key, const QVariant& value) {
    if (const Workbench* bench = workbenchOf(widget))
        bench->preferences().settings().setValue(key, value);
}

void tell(QWidget* widget, const QString& news) {
    if (Workbench* bench = workbenchOf(widget))
        bench->tell(news);
}

void addResolutionRow(QFileDialog& dialog, QSizeF size, const std::shared_ptr<int>& dpi) {
    auto* box = new QSpinBox;
    box->setObjectName("dpi");
    box->setRange(36, 1200);
    box->setSingleStep(50);
    box->setSuffix(Text::tr(" dpi"));
    box->setValue(*dpi);
    auto* title = new QLabel(Text::tr("&Resolution:"));
    title->setBuddy(box);
    QLabel* outcome = plainLabel({}, TextRole::Faint);
    const auto update = [=, &dialog] {
        *dpi = box->value();
        const bool hasPixels = dialog.defaultSuffix() == "png" || dialog.defaultSuffix() == "tif";
        const QSizeF inches = size / figurePointsPerInch;
        const QSize pixels = (inches * *dpi).toSize();
        const QSize paper = (inches * 25.4).toSize();
        box->setEnabled(hasPixels);
        outcome->setText(Text::tr("%1 × %2 mm, ").arg(paper.width()).arg(paper.height()) +
                         (hasPixels
                              ? Text::tr("%1 × %2 pixels").arg(pixels.width()).arg(pixels.height())
                              : Text::tr("with real text, and tissue at %1 dpi").arg(printDpi)));
    };
    QObject::connect(box, &QSpinBox::valueChanged, box, update);
    QObject::connect(&dialog, &QFileDialog::filterSelected, box, update);
    update();

    auto* row = new QHBoxLayout;
    row->addWidget(box);
    row->addWidget(outcome, 1);
    auto* grid = qobject_cast<QGridLayout*>(dialog.layout());
    const int last = grid->rowCount();
    grid->addWidget(title, last, 0);
    grid->addLayout(row, last, 1, 1, -1);
}

} // namespace

Workbench* workbenchOf(QWidget* widget) {
    while (widget && !dynamic_cast<Workbench*>(widget))
        widget = widget->parentWidget();
    return dynamic_cast<Workbench*>(widget);
}

void useExportFolder(QFileDialog& dialog, const QString& suggestion) {
    dialog.setDirectory(remembered(&dialog, folderKey, QDir::homePath()).toString());
    dialog.selectFile(suggestion);
    QObject::connect(&dialog, &QFileDialog::fileSelected, &dialog, [&dialog](const QString& file) {
        remember(&dialog, folderKey, QFileInfo(file).absolutePath());
    });
}

void askToSaveFigure(JobQueue& jobs, QWidget* parent, const QString& name, const Figure& figure) {
    const auto dpi = std::make_shared<int>(remembered(parent, dpiKey, printDpi).toInt());
    const auto save = [=, &jobs](const std::vector<std::filesystem::path>& paths) {
        remember(parent, dpiKey, *dpi);
        jobs.start(
            Lane::Quick, Text::tr("Saving the figure"), &jobs,
            [drawing = figure.paintsOnAnyThread ? figure : recorded(figure), path = paths.front(),
             dpi = *dpi](const Progress& progress) {
                const std::string bytes = encodeFigure(path, drawing, dpi);
                progress.throwIfCancelled();
                writeFile(path, bytes);
            },
            [alive = QPointer(parent), file = toQString(paths.front())] {
                tell(alive, Text::tr("Saved %1").arg(file));
            });
    };
    QFileDialog* dialog =
        askWhereToSave(parent, Text::tr("Save figure"), name, figureFileFilter(), save);
    // The system's own dialog takes no extra row.
    dialog->setOption(QFileDialog::DontUseNativeDialog);
    useExportFolder(*dialog, name);
    addResolutionRow(*dialog, figure.size, dpi);
}

void copyFigure(JobQueue& jobs, QWidget* parent, const Figure& figure) {
    const auto draw = [figure, dpi = remembered(parent, dpiKey, printDpi).toInt()](
                          const Progress&) { return renderFigure(figure, dpi); };
    const auto copy = [alive = QPointer(parent)](const QImage& image) {
        QGuiApplication::clipboard()->setImage(image);
        tell(alive, Text::tr("The figure is on the clipboard"));
    };
    if (figure.paintsOnAnyThread)
        jobs.start(Lane::Quick, Text::tr("Copying the figure"), &jobs, draw, copy);
    else
        copy(draw({}));
}

} // namespace stainscope
