#include "ui/reading/reading_history.h"

#include "ui/widgets/text.h"

#include <QDateTime>
#include <QVBoxLayout>

#include <utility>

namespace stainscope {

namespace {

QString scoresOf(const FilledSheet& filled) {
    QStringList scores;
    for (const ScoreItem& item : filled.sheet.items) {
        if (const auto found = filled.scores.find(item.name); found != filled.scores.end())
            scores << QString("%1:\u00a0%2")
                          .arg(QString::fromStdString(item.name), QString::number(found->second));
    }
    return scores.join(" · ");
}

} // namespace

ReadingHistory::ReadingHistory(QWidget* parent) : QWidget(parent) {
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->setSpacing(2);
}

void ReadingHistory::setReadings(const std::vector<Reading>& readings) {
    if (std::exchange(readings_, readings) == readings)
        return;
    qDeleteAll(findChildren<QLabel*>());
    for (std::size_t index = 0; index < readings.size(); ++index)
        add(readings[index],
            index > 0 && isSameReader(readings[index - 1].reader, readings[index].reader));
}

void ReadingHistory::add(const Reading& reading, bool isAmendment) {
    const QDateTime time = QDateTime::fromString(QString::fromStdString(reading.time), Qt::ISODate);
    QLabel* heading = paragraph((isAmendment ? tr("Amended by %1") : tr("Read by %1"))
                                    .arg(QString::fromStdString(reading.reader)),
                                TextRole::Heading);
    heading->setContentsMargins(0, 10, 0, 0);
    layout()->addWidget(heading);
    layout()->addWidget(paragraph(QString::fromStdString(describeBlindness(reading)) + " · " +
                                      locale().toString(time.toLocalTime(), "d MMM yyyy, HH:mm"),
                                  TextRole::Faint));

    QStringList lines{QString::fromStdString(reading.assessment.diagnosis)};
    for (const FilledSheet& filled : reading.assessment.sheets)
        lines << scoresOf(filled);
    lines << QString::fromStdString(reading.assessment.comment);
    layout()->addWidget(paragraph(lines.join('\n').trimmed()));
}

} // namespace stainscope
