#include "ui/window/welcome_page.h"

#include "core/io/files.h"
#include "ui/document/reading_desk.h"
#include "ui/jobs/jobs_bar.h"
#include "ui/widgets/icons.h"
#include "ui/widgets/text.h"

#include <QCheckBox>
#include <QDir>
#include <QPushButton>
#include <QVBoxLayout>

namespace stainscope {

namespace {

QPushButton* addChoice(QHBoxLayout& choices, const QString& icon, const QString& title,
                       const QString& detail) {
    auto* button = new QPushButton(themedIcon(icon), ' ' + title);
    button->setObjectName("welcomeChoice");
    button->setIconSize({22, 22});
    button->setAccessibleDescription(detail);
    QLabel* caption = paragraph(detail, TextRole::Faint);
    caption->setAlignment(Qt::AlignHCenter | Qt::AlignTop);
    auto* choice = new QVBoxLayout;
    choice->addWidget(button);
    choice->addWidget(caption);
    choices.addLayout(choice, 1);
    return button;
}

/// Here, because a project that opens with its verdicts showing can no longer be read blind.
QCheckBox* blindSwitch(ReadingDesk& desk) {
    auto* box = new QCheckBox(WelcomePage::tr("Read blind: hide the model until I commit"));
    QObject::connect(box, &QCheckBox::clicked, &desk, &ReadingDesk::setBlind);
    const auto follow = [box, &desk] { box->setChecked(desk.isBlind()); };
    QObject::connect(&desk, &ReadingDesk::sightChanged, box, follow);
    follow();
    return box;
}

} // namespace

WelcomePage::WelcomePage(ProjectOpener& opener, const Preferences& preferences,
                         const Document& document, QWidget* parent)
    : QWidget(parent), preferences_(preferences),
      recentHeading_(plainLabel(tr("Recent"), TextRole::Heading)) {
    auto* logo = new QLabel;
    logo->setPixmap(applicationIcon().pixmap(QSize(64, 64), devicePixelRatio()));
    auto* choices = new QHBoxLayout;
    choices->setSpacing(12);
    const auto* folder = addChoice(*choices, "folder", tr("Open a folder"),
                                   tr("Slides or a project. You can also drop it on this window."));
    const auto* demo =
        addChoice(*choices, "demo", tr("Open the demo"),
                  tr("Synthetic cases and a model, made on this computer the first time."));
    recent_->setObjectName("recentProjects");
    recent_->setAccessibleName(tr("Recent projects"));
    recent_->setTextElideMode(Qt::ElideMiddle);
    recent_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);

    auto* column = new QWidget;
    column->setFixedWidth(640);
    auto* parts = new QVBoxLayout(column);
    parts->addWidget(logo, 0, Qt::AlignHCenter);
    parts->addWidget(plainLabel(tr("Stainscope"), TextRole::Title), 0, Qt::AlignHCenter);
    parts->addWidget(plainLabel(tr("Every stain of a case side by side, and a verdict that shows "
                                   "its reasons."),
                                TextRole::Faint),
                     0, Qt::AlignHCenter);
    parts->addSpacing(22);
    parts->addLayout(choices);
    parts->addWidget(blindSwitch(document.desk()), 0, Qt::AlignHCenter);
    parts->addWidget(new JobsBar(document.jobs()));
    parts->addWidget(recentHeading_);
    parts->addWidget(recent_);
    // Centred by stretches: with an alignment, the captions' wrapping would be left out of the
    // height.
    auto* row = new QHBoxLayout;
    row->addStretch();
    row->addWidget(column);
    row->addStretch();
    auto* layout = new QVBoxLayout(this);
    layout->addStretch(2);
    layout->addLayout(row);
    layout->addStretch(3);

    connect(folder, &QPushButton::clicked, &opener, &ProjectOpener::askForFolder);
    connect(demo, &QPushButton::clicked, &opener, [&opener] { opener.openDemo(); });
    for (const auto signal : {&QListWidget::clicked, &QListWidget::activated}) {
        connect(recent_, signal, &opener, [&opener](const QModelIndex& index) {
            opener.open({toPath(index.data().toString())});
        });
    }
}

void WelcomePage::showEvent(QShowEvent* event) {
    recent_->clear();
    for (const QString& path : preferences_.recent())
        new QListWidgetItem(themedIcon("folder"), QDir::toNativeSeparators(path), recent_);
    recent_->setVisible(recent_->count() > 0);
    recentHeading_->setVisible(recent_->count() > 0);
    QWidget::showEvent(event);
}

} // namespace stainscope
