#include "core/nn/weights/formats.h"

#include <ATen/ops/empty.h>
#include <caffe2/serialize/inline_container.h>

#include <cstring>
#include <deque>
#include <format>
#include <unordered_map>
#include <variant>

namespace stainscope::nn {
namespace {

constexpr std::uint64_t maxPickleBytes = 16'000'000;
constexpr auto orderedDict = "collections.OrderedDict";
constexpr auto rebuildTensor = "torch._utils._rebuild_tensor_v2";
constexpr auto rebuildParameter = "torch._utils._rebuild_parameter";

/// Values point at each other, and all belong to the Unpickler, so cycles and depth do no harm.
struct Value;
struct Name {
    std::string text;
};
using Tuple = std::vector<Value*>;
using Dict = std::vector<std::pair<Value*, Value*>>;
struct Value {
    std::variant<std::monostate, std::int64_t, std::string, Name, Tuple, Dict, at::Tensor> content;

    template <class Kind>
    Kind& as() {
        if (auto* value = std::get_if<Kind>(&content))
            return *value;
        throw MalformedWeights("it holds something other than a state dict");
    }
};

[[noreturn]] void damaged() {
    throw MalformedWeights("its pickle is damaged");
}

std::vector<std::int64_t> integers(Value* tuple) {
    std::vector<std::int64_t> numbers;
    if (tuple->as<Tuple>().size() > 16)
        damaged();
    for (Value* element : tuple->as<Tuple>())
        numbers.push_back(element->as<std::int64_t>());
    return numbers;
}

/// The arguments are a storage, an offset, sizes and strides.
at::Tensor viewOfStorage(const Tuple& arguments) {
    const auto& storage = arguments.at(0)->as<at::Tensor>();
    const std::int64_t offset = arguments.at(1)->as<std::int64_t>();
    const auto sizes = integers(arguments.at(2));
    const auto strides = integers(arguments.at(3));
    // as_strided() checks the bounds, but would let a stride of 0 make a small file a huge tensor.
    if (byteCount(sizes, storage.scalar_type()) > storage.nbytes())
        throw MalformedWeights("a tensor is larger than its data");
    return storage.as_strided(sizes, strides, offset);
}

/// The part of Python's pickle machine that a state dict needs. It calls nothing by name.
class Unpickler {
public:
    Unpickler(caffe2::serialize::PyTorchStreamReader& archive, std::uint64_t archiveBytes)
        : archive_(archive), unclaimed_(archiveBytes) {}

    Value& load(std::string_view pickle) {
        rest_ = pickle;
        for (auto opcode = number<std::uint8_t>(); opcode != '.'; opcode = number<std::uint8_t>())
            if (!pushLiteral(opcode))
                operate(opcode);
        return *pop();
    }

private:
    bool pushLiteral(std::uint8_t opcode) {
        // clang-format off
        switch (opcode) {
        case 'N': case 0x88: case 0x89: push({}); break; // NONE, NEWTRUE, NEWFALSE
        case 'G': take(8); push({}); break; // BINFLOAT
        case 'J': push({std::int64_t{number<std::int32_t>()}}); break;
        case 'K': push({std::int64_t{number<std::uint8_t>()}}); break;
        case 'M': push({std::int64_t{number<std::uint16_t>()}}); break;
        case 0x8a: push({longInteger()}); break;
        case 'X': push({std::string(take(number<std::uint32_t>()))}); break;
        case 0x8c: push({std::string(take(number<std::uint8_t>()))}); break;
        case ')': push({Tuple{}}); break;
        case '}': push({Dict{}}); break;
        default: return false;
        }
        // clang-format on
        return true;
    }

    void operate(std::uint8_t opcode) {
        // clang-format off
        switch (opcode) {
        case 0x80: take(1); break; // PROTO
        case 0x95: take(8); break; // FRAME
        case '(': marks_.push_back(stack_.size()); break;
        case 't': push({popToMark()}); break;
        case 0x85: case 0x86: case 0x87: push({popLast(opcode - 0x84)}); break; // TUPLE1 to 3
        case 's': setItems(popLast(2)); break;
        case 'u': setItems(popToMark()); break;
        case 'q': memo_[number<std::uint8_t>()] = top(); break;
        case 'r': memo_[number<std::uint32_t>()] = top(); break;
        case 0x94: memo_.emplace(memo_.size(), top()); break;
        case 'h': stack_.push_back(memo_.at(number<std::uint8_t>())); break;
        case 'j': stack_.push_back(memo_.at(number<std::uint32_t>())); break;
        case 'c': { const auto module = line(); pushName(module, line()); break; }
        case 0x93: { // STACK_GLOBAL
            const Tuple parts = popLast(2);
            pushName(parts[0]->as<std::string>(), parts[1]->as<std::string>());
            break;
        }
        case 'Q': push({storage(pop()->as<Tuple>())}); break;
        case 'R': reduce(); break;
        case 'b': pop(); break; // BUILD: the versions of the modules, which nothing needs
        default: throw MalformedWeights("it holds something other than a state dict");
        }
        // clang-format on
    }

    void pushName(std::string_view module, std::string_view member) {
        std::string name = std::format("{:.100}.{:.100}", module, member);
        if (name != orderedDict && name != rebuildTensor && name != rebuildParameter &&
            !std::ranges::contains(elementTypes, name, &ElementType::inPickle))
            throw MalformedWeights(std::format("it asks for {}, which no state dict needs", name));
        push({Name{std::move(name)}});
    }

    void reduce() {
        const Tuple& arguments = pop()->as<Tuple>();
        const std::string& function = pop()->as<Name>().text;
        if (function == orderedDict)
            push({Dict{}});
        else if (function == rebuildTensor)
            push({viewOfStorage(arguments)});
        else if (function == rebuildParameter)
            stack_.push_back(arguments.at(0));
        else
            damaged();
    }

    /// The reference is "storage", a type, a record's name, a device and a length.
    at::Tensor storage(const Tuple& reference) {
        const auto type = std::ranges::find(elementTypes, reference.at(1)->as<Name>().text,
                                            &ElementType::inPickle);
        if (type == elementTypes.end())
            damaged();
        const std::string record = "data/" + reference.at(2)->as<std::string>();
        at::Tensor& data = storages_[record];
        if (data.defined())
            return data;
        const std::int64_t length = reference.at(4)->as<std::int64_t>();
        const std::uint64_t bytes = byteCount({length}, type->type);
        if (bytes > unclaimed_ || bytes != archive_.getRecordSize(record))
            throw MalformedWeights("a tensor is larger than its data");
        unclaimed_ -= bytes;
        data = at::empty({length}, type->type);
        if (bytes > 0)
            archive_.getRecord(record, data.data_ptr(), bytes);
        return data;
    }

    void setItems(const Tuple& items) {
        auto& dict = top()->as<Dict>();
        for (std::size_t index = 0; index < items.size(); index += 2)
            dict.emplace_back(items[index], items.at(index + 1));
    }

    std::string_view take(std::size_t count) {
        if (count > rest_.size())
            damaged();
        return std::exchange(rest_, rest_.substr(count)).substr(0, count);
    }

    std::string_view line() {
        const auto text = take(rest_.find('\n'));
        take(1);
        return text;
    }

    template <class Number>
    Number number() {
        Number value{};
        std::memcpy(&value, take(sizeof value).data(), sizeof value);
        return value;
    }

    std::int64_t longInteger() {
        const auto bytes = take(number<std::uint8_t>());
        if (bytes.size() > sizeof(std::int64_t))
            damaged();
        std::int64_t value = !bytes.empty() && (bytes.back() & 0x80) ? -1 : 0;
        std::memcpy(&value, bytes.data(), bytes.size());
        return value;
    }

    void push(Value value) { stack_.push_back(&values_.emplace_back(std::move(value))); }
    Value* top() const { return stack_.at(stack_.size() - 1); }
    Value* pop() { return popLast(1).front(); }

    Tuple popLast(std::size_t count) {
        if (count > stack_.size())
            damaged();
        Tuple last(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
        stack_.resize(stack_.size() - count);
        return last;
    }

    Tuple popToMark() {
        const std::size_t mark = marks_.at(marks_.size() - 1);
        marks_.pop_back();
        return popLast(stack_.size() - mark);
    }

    caffe2::serialize::PyTorchStreamReader& archive_;
    std::uint64_t unclaimed_;
    std::string_view rest_;
    std::deque<Value> values_;
    std::vector<Value*> stack_;
    std::vector<std::size_t> marks_;
    std::unordered_map<std::size_t, Value*> memo_;
    std::unordered_map<std::string, at::Tensor> storages_;
};

} // namespace

StateDict readPickled(std::istream& input, std::uint64_t size) try {
    caffe2::serialize::PyTorchStreamReader archive(&input);
    if (archive.getRecordSize("data.pkl") > maxPickleBytes)
        throw MalformedWeights("it holds something other than a state dict");
    const auto [pickle, length] = archive.getRecord("data.pkl");
    Unpickler unpickler(archive, size);
    StateDict state;
    for (const auto& [key, value] :
         unpickler.load({static_cast<const char*>(pickle.get()), length}).as<Dict>())
        state.tensors[key->as<std::string>()] = value->as<at::Tensor>();
    return state;
} catch (const std::out_of_range&) {
    damaged();
} catch (const c10::Error&) {
    throw MalformedWeights("the archive is cut short or damaged");
}

} // namespace stainscope::nn
