#include "core/nn/weights/state_dict.h"
#include "tests/support/checks.h"

#include <caffe2/serialize/inline_container.h>
#include <torch/torch.h>

#include <fstream>

namespace stainscope::nn {

using namespace std::string_literals;

class StateDictTest : public QObject {
    Q_OBJECT

    test::ScratchFolder scratch_;

    /// An archive like torch.save's, whose storage "0" holds the bfloat16 numbers 0 to 5.
    std::filesystem::path archiveWith(const std::string& pickle) {
        auto path = scratch_ / "made.pth";
        caffe2::serialize::PyTorchStreamWriter writer(path.string());
        const at::Tensor storage = at::arange(6).to(at::kBFloat16);
        writer.writeRecord("data.pkl", pickle.data(), pickle.size());
        writer.writeRecord("data/0", storage.data_ptr(), storage.nbytes());
        writer.writeEndOfFile();
        return path;
    }

    static std::string pickleOfView(char offset, char length, char stride) {
        return "\x80\x02}\x8c\x01w"
               "ctorch._utils\n_rebuild_tensor_v2\n((\x8c\x07storage"
               "ctorch\nBFloat16Storage\n\x8c\x01"
               "0\x8c\x03"
               "cpuK\x06tQK"s +
               offset + 'K' + length + "\x85K" + stride + "\x85\x89}tRs.";
    }

private Q_SLOTS:
    void safetensorsKeepValuesTypesAndMetadata() {
        StateDict state{.metadata = {{"note", "µm"}}};
        for (const auto type : {at::kFloat, at::kHalf, at::kBFloat16, at::kLong, at::kByte})
            state.tensors[at::toString(type)] = at::arange(6).view({2, 3}).t().to(type);
        state.tensors["scalar"] = at::scalar_tensor(2.5);
        state.tensors["empty"] = at::zeros({0, 4});
        writeStateDict(scratch_ / "weights", state);

        for (const StateDict& read :
             {readStateDict(scratch_ / "weights"), fromSafetensors(toSafetensors(state))}) {
            QVERIFY(read.metadata == state.metadata);
            for (const auto& [name, tensor] : state.tensors) {
                QCOMPARE(read.tensors.at(name).scalar_type(), tensor.scalar_type());
                QVERIFY(read.tensors.at(name).equal(tensor));
            }
        }
    }

    void readsACheckpoint() {
        const auto state = readStateDict(test::sourceFolder() / "tests/vectors/four-stains.pth");
        QCOMPARE(state.tensors.size(), 52);
        QVERIFY(state.tensors.at("bioxcpath.convolutions.0.lin_l.weight").sizes().equals({24, 44}));
    }

    void readsAStridedView() {
        const auto state = readStateDict(archiveWith(pickleOfView(1, 3, 2)));
        QVERIFY(state.tensors.at("w").equal(at::tensor({1, 3, 5}).to(at::kBFloat16)));
    }

    void refusesAViewBeyondItsStorage() {
        VERIFY_ERROR(readStateDict(archiveWith(pickleOfView(2, 3, 2))), "made.pth");
        VERIFY_ERROR(readStateDict(archiveWith(pickleOfView(0, 100, 0))), "larger than its data");
    }

    void refusesOtherNames() {
        VERIFY_ERROR(readStateDict(archiveWith("\x80\x02"
                                               "cargparse\nNamespace\n)R.")),
                     "argparse.Namespace");
    }

    void refusesEveryPrefixOfAPickle() {
        const std::string pickle = pickleOfView(0, 6, 1);
        for (std::size_t length = 1; length < pickle.size(); ++length)
            VERIFY_ERROR(readStateDict(archiveWith(pickle.substr(0, length))), "made.pth");
    }

    void namesAFileThatIsCutShortOrMissing() {
        for (const auto* name : {"four-stains.pth", "four-stains.safetensors"}) {
            std::filesystem::copy_file(test::sourceFolder() / "tests/vectors" / name,
                                       scratch_ / name);
            std::filesystem::resize_file(scratch_ / name, 50'000);
            VERIFY_ERROR(readStateDict(scratch_ / name), "cut short");
            VERIFY_ERROR(readStateDict(scratch_ / name), name);
        }
        VERIFY_ERROR(readStateDict(scratch_ / "absent.bin"), "absent.bin");
        std::ofstream(scratch_ / "page.bin") << "<html>Not found</html>";
        VERIFY_ERROR(readStateDict(scratch_ / "page.bin"), "neither safetensors");
    }
};

} // namespace stainscope::nn

QTEST_GUILESS_MAIN(stainscope::nn::StateDictTest)
#include "state_dict_test.moc"
