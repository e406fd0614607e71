#include "ui/export/pseudonym_dialog.h"

#include "ui/document/document.h"
#include "ui/widgets/text.h"

#include <QDialogButtonBox>
#include <QHeaderView>
#include <QLineEdit>
#include <QPushButton>
#include <QSortFilterProxyModel>
#include <QStandardItemModel>
#include <QTreeView>
#include <QVBoxLayout>

namespace stainscope {

PseudonymDialog::PseudonymDialog(Document& document, const Anonymiser& anonymiser, QWidget* parent)
    : QDialog(parent) {
    setWindowTitle(tr("Pseudonyms"));
    auto* cases = new QStandardItemModel(this);
    cases->setHorizontalHeaderLabels({tr("Pseudonym"), tr("Case")});
    int shownRow = 0;
    for (const Case& entry : document.project().cases) {
        if (entry.id == document.caseId())
            shownRow = cases->rowCount();
        cases->appendRow({new QStandardItem(QString::fromStdString(anonymiser.caseName(entry.id))),
                          new QStandardItem(QString::fromStdString(entry.id))});
    }
    auto* found = new QSortFilterProxyModel(this);
    found->setSourceModel(cases);
    found->setFilterKeyColumn(-1);
    found->setFilterCaseSensitivity(Qt::CaseInsensitive);

    auto* list = new QTreeView;
    list->setAccessibleName(tr("Pseudonyms and cases"));
    list->setModel(found);
    list->setRootIsDecorated(false);
    list->setUniformRowHeights(true);
    list->setEditTriggers(QAbstractItemView::NoEditTriggers);
    list->header()->resizeSection(0, list->sizeHintForIndex(found->index(0, 0)).width() + 40);
    list->setCurrentIndex(found->index(shownRow, 0));

    auto* search = new QLineEdit;
    search->setPlaceholderText(tr("Pseudonym or case"));
    search->setAccessibleName(search->placeholderText());
    search->setClearButtonEnabled(true);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QPushButton* open = buttons->addButton(tr("&Open the case"), QDialogButtonBox::AcceptRole);
    open->setDefault(true);
    connect(search, &QLineEdit::textChanged, this, [=](const QString& text) {
        found->setFilterFixedString(text.trimmed());
        list->setCurrentIndex(found->index(0, 0));
        open->setEnabled(found->rowCount() > 0);
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(list, &QTreeView::doubleClicked, this, &QDialog::accept);
    connect(this, &QDialog::accepted, &document, [list, &document] {
        if (const QModelIndex id = list->currentIndex().siblingAtColumn(1); id.isValid())
            document.showCase(id.data().toString().toStdString());
    });

    auto* layout = new QVBoxLayout(this);
    layout->addWidget(search);
    layout->addWidget(list, 1);
    layout->addWidget(paragraph(tr("The key is pseudonym-key.json in the project's folder. Back it "
                                   "up with the project, and never send it with an export."),
                                TextRole::Faint));
    layout->addWidget(buttons);
    resize(460, 480);
}

} // namespace stainscope
