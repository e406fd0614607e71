#include "ui/widgets/dialogs.h"

#include "core/io/files.h"

#include <QRegularExpression>

#include <utility>

namespace stainscope {

void openDialog(QDialog* dialog) {
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->open();
}

QFileDialog* askForPaths(QWidget* parent, const QString& title, QFileDialog::FileMode mode,
                         const QString& filter, OnPaths onChosen) {
    auto* dialog = new QFileDialog(parent, title, {}, filter);
    dialog->setFileMode(mode);
    QObject::connect(dialog, &QDialog::accepted, parent, [dialog, onChosen = std::move(onChosen)] {
        std::vector<std::filesystem::path> paths;
        for (const QString& file : dialog->selectedFiles())
            paths.push_back(toPath(file));
        if (!paths.empty())
            onChosen(paths);
    });
    QMetaObject::invokeMethod(dialog, [dialog] { openDialog(dialog); }, Qt::QueuedConnection);
    return dialog;
}

QFileDialog* askWhereToSave(QWidget* parent, const QString& title, const QString& suggestion,
                            const QString& filter, OnPaths onChosen) {
    QFileDialog* dialog =
        askForPaths(parent, title, QFileDialog::AnyFile, filter, std::move(onChosen));
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->selectFile(suggestion);
    const auto useSuffixOf = [dialog](const QString& kind) {
        dialog->setDefaultSuffix(QRegularExpression(R"(\*\.(\w+))").match(kind).captured(1));
    };
    useSuffixOf(filter);
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, useSuffixOf);
    return dialog;
}

} // namespace stainscope
