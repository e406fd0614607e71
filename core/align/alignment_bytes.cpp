#include "core/align/mapping.h"
#include "core/base/error.h"

#include <QDataStream>
#include <QIODevice>

namespace stainscope {

using namespace align;

namespace {

constexpr quint32 formatMark = 0x53'41'4C'01;

template <class Value>
void write(QDataStream& stream, const Raster<Value>& raster) {
    const cv::Mat_<Value> values = raster.values.clone();
    stream << raster.frame.origin.x << raster.frame.origin.y << raster.frame.step << values.cols
           << values.rows
           << QByteArray(reinterpret_cast<const char*>(values.data),
                         static_cast<qsizetype>(values.total() * sizeof(Value)));
}

template <class Value>
void read(QDataStream& stream, Raster<Value>& raster, bool isRequired) {
    Frame& frame = raster.frame;
    QByteArray bytes;
    stream >> frame.origin.x >> frame.origin.y >> frame.step >> frame.size.width >>
        frame.size.height >> bytes;
    if (bytes.isEmpty() && !isRequired)
        return;
    const qint64 count = bytes.size() / static_cast<qint64>(sizeof(Value));
    if (frame.size.width < 2 || frame.size.height < 2 ||
        qint64{frame.size.width} * frame.size.height != count)
        stream.setStatus(QDataStream::ReadCorruptData);
    else
        raster.values = cv::Mat(frame.size, cv::traits::Type<Value>::value, bytes.data()).clone();
}

} // namespace

std::string Alignment::toBytes() const {
    QByteArray bytes;
    QDataStream stream(&bytes, QIODevice::WriteOnly);
    stream << formatMark << mapping_->mpp << mapping_->trueMpp << mapping_->errorMicrons
           << QByteArray::fromStdString(mapping_->doubt)
           << static_cast<quint8>(mapping_->pieces.size());
    for (const Piece& piece : mapping_->pieces) {
        const Pose& pose = piece.warp.pose;
        stream << pose.xx << pose.xy << pose.dx << pose.yx << pose.yy << pose.dy;
        write(stream, piece.warp.displacement);
        write(stream, piece.distanceOnReference);
        write(stream, piece.distanceOnMoving);
    }
    return bytes.toStdString();
}

Alignment Alignment::fromBytes(std::string_view bytes) {
    QDataStream stream(QByteArray::fromRawData(bytes.data(), std::ssize(bytes)));
    auto mapping = std::make_shared<Mapping>();
    quint32 mark = 0;
    QByteArray doubt;
    quint8 count = 0;
    stream >> mark >> mapping->mpp >> mapping->trueMpp >> mapping->errorMicrons >> doubt >> count;
    mapping->doubt = doubt.toStdString();
    mapping->pieces.resize(count);
    for (Piece& piece : mapping->pieces) {
        Pose& pose = piece.warp.pose;
        stream >> pose.xx >> pose.xy >> pose.dx >> pose.yx >> pose.yy >> pose.dy;
        read(stream, piece.warp.displacement, false);
        read(stream, piece.distanceOnReference, count > 1);
        read(stream, piece.distanceOnMoving, count > 1);
    }
    if (mark != formatMark || count == 0 || stream.status() != QDataStream::Ok)
        throw Error("The stored alignment is damaged.");
    return Alignment(std::move(mapping));
}

} // namespace stainscope
