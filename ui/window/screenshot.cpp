#include "ui/window/screenshot.h"

#include "core/base/error.h"
#include "core/io/files.h"
#include "core/pipeline/encoder_source.h"
#include "ui/project/encoder_picker.h"
#include "ui/project/licence_dialog.h"

#include <QBuffer>
#include <QTimer>

#include <algorithm>
#include <iostream>
#include <utility>

namespace stainscope {

namespace {

/// Empty if there is anything to see.
QString whyNoSlideOpened(const CaseSlides& shown) {
    QStringList problems;
    for (const CaseSlide& slide : shown.slides) {
        if (slide.problem.empty())
            return {};
        problems << QString::fromStdString(slide.problem);
    }
    return problems.join('\n');
}

/// Nobody is there to answer the licence dialog.
void printLicence(const std::string& encoder) {
    if (!hasLicenceToShow(encoder))
        return;
    const auto offers = encoderOffers();
    const EncoderOffer& offer = *std::ranges::find(offers, encoder, &EncoderOffer::name);
    const QString notice =
        QObject::tr("Encoder: %1, to be downloaded at first use. Licence: %2 (%3).")
            .arg(QString::fromStdString(offer.title), QString::fromStdString(offer.licence),
                 QString::fromStdString(offer.licenceUrl));
    std::cerr << notice.toStdString() << '\n';
}

QString savePicture(const QPixmap& picture, const std::filesystem::path& path) {
    QBuffer png;
    picture.save(&png, "PNG");
    try {
        writeFile(path, png.data().toStdString());
    } catch (const Error& error) {
        return QString::fromUtf8(error.what());
    }
    return {};
}

} // namespace

void takeScreenshot(MainWindow& window, const std::filesystem::path& path,
                    const std::function<void(const QString& failure)>& onEnd) {
    auto* timer = new QTimer(&window);
    const auto end = [timer, onEnd](const QString& failure) {
        if (!timer->isActive())
            return;
        timer->stop();
        timer->deleteLater();
        onEnd(failure);
    };
    const auto advance = [&window, path, end, hasRun = false] mutable {
        if (!window.isSettled())
            return;
        const Document& document = window.document();
        const QString failure =
            whyNoSlideOpened(document.slides()) + window.runner().failure(document.caseId());
        if (!failure.isEmpty()) {
            end(failure);
        } else if (!document.caseModelName().empty() && !document.analysis() &&
                   !std::exchange(hasRun, true)) {
            if (modelNeedsEncoder(document))
                printLicence(document.project().settings.encoder);
            window.runner().run(document.caseId());
        } else {
            // Painting is what asks for tiles, so it may unsettle the window again.
            const QPixmap picture = window.grab();
            if (window.isSettled())
                end(savePicture(picture, path));
        }
    };
    QObject::connect(timer, &QTimer::timeout, timer, advance);
    QObject::connect(&window.document().jobs(), &JobQueue::failed, timer,
                     [end](const QString& /*title*/, const QString& message) { end(message); });
    timer->start(50);
}

} // namespace stainscope
