// A slide's cells make a file of a gigabyte, which as one tree of values would take ten.

#include "core/base/error.h"
#include "core/cohort/annotations/formats.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <optional>

namespace stainscope::annotation_formats {
namespace {

using nlohmann::json;

/// Builds the document, but hands each feature over as it ends and keeps none.
class FeatureStream : public json::json_sax_t {
public:
    FeatureStream(std::string_view bytes, Harvest& harvest, const Progress& progress)
        : bytes_(bytes), harvest_(harvest), progress_(progress) {}

    [[nodiscard]] json takeRest() { return std::move(root_); }

    bool null() override { return put(nullptr); }
    bool boolean(bool value) override { return put(value); }
    bool number_integer(number_integer_t value) override { return put(value); }
    bool number_unsigned(number_unsigned_t value) override { return put(value); }
    bool number_float(number_float_t value, const string_t& /*text*/) override {
        return put(value);
    }
    bool string(string_t& value) override { return put(value); }
    bool binary(binary_t& /*value*/) override { return false; }
    bool key(string_t& name) override {
        key_ = name;
        return true;
    }

    bool start_object(std::size_t /*size*/) override { return open(json::object(), false); }
    bool start_array(std::size_t /*size*/) override {
        const bool isNamedList = !open_.empty() && open_.back().value->is_object() &&
                                 ((open_.size() == 1 && key_ == "features") ||
                                  key_ == "childObjects" || key_ == "children");
        return open(json::array(), open_.empty() || isNamedList);
    }
    bool end_array() override {
        open_.pop_back();
        return true;
    }
    bool end_object() override {
        const Open ended = open_.back();
        open_.pop_back();
        if (open_.empty() || !open_.back().listsFeatures)
            return true;
        progress_.throwIfCancelled();
        readFeature(*ended.value, harvest_);
        open_.back().value->get_ref<json::array_t&>().pop_back();
        valueCount_ = ended.valuesBefore;
        return true;
    }

    bool parse_error(std::size_t position, const std::string& /*token*/,
                     const json::exception& error) override {
        constexpr int numberOverflow = 406;
        const auto line = 1 + std::ranges::count(bytes_.substr(0, position), '\n');
        if (error.id == numberOverflow)
            throw Error("{} has a number that is not finite in line {}.", harvest_.source(), line);
        if (position > bytes_.size())
            throw Error("{} is cut short: its JSON does not end.", harvest_.source());
        throw Error("{} is not valid JSON in UTF-8: see line {}.", harvest_.source(), line);
    }

private:
    struct Open {
        json* value = nullptr;
        bool listsFeatures = false;
        std::size_t valuesBefore = 0;
    };

    json& place(json value) {
        // A vertex is up to four values: its array, x, y and z.
        harvest_.require(++valueCount_ / 4, mostVerticesInAShape, "vertices in a shape");
        if (open_.empty())
            return root_ = std::move(value);
        json& parent = *open_.back().value;
        if (open_.back().listsFeatures && open_.size() <= 2 && !value.is_object())
            harvest_.refuse("the list of features holds something that is not one");
        return parent.is_array() ? parent.emplace_back(std::move(value))
                                 : parent[key_] = std::move(value);
    }

    bool put(json value) {
        place(std::move(value));
        return true;
    }

    bool open(json container, bool listsFeatures) {
        harvest_.require(open_.size() + 1, deepestNesting, "levels of nesting");
        const std::size_t valuesBefore = valueCount_;
        open_.push_back({&place(std::move(container)), listsFeatures, valuesBefore});
        return true;
    }

    std::string_view bytes_;
    Harvest& harvest_;
    const Progress& progress_;
    json root_;
    std::vector<Open> open_;
    std::string key_;
    std::size_t valueCount_ = 0;
};

/// QuPath and Python write NaN and Infinity for a measurement that has no value, though JSON has
/// no such words. They become null, which no coordinate may be. Empty if there are none.
std::optional<std::string> withNullForNonNumbers(std::string_view bytes) {
    std::string mended;
    std::size_t copied = 0;
    bool isInText = false;
    for (std::size_t at = 0; at < bytes.size(); ++at) {
        const char letter = bytes[at];
        if (letter == '"')
            isInText = !isInText;
        else if (letter == '\\')
            ++at;
        if (isInText || (letter != 'N' && letter != 'I' && letter != '-'))
            continue;
        for (const std::string_view word : {"NaN", "Infinity", "-Infinity"}) {
            if (!bytes.substr(at).starts_with(word))
                continue;
            mended.append(bytes.substr(copied, at - copied)).append("null");
            copied = at + word.size();
            at = copied - 1;
        }
    }
    if (copied == 0)
        return {};
    return mended.append(bytes.substr(copied));
}

} // namespace

json readGeoJson(std::string_view bytes, Harvest& harvest, const Progress& progress) {
    const std::optional<std::string> mended = withNullForNonNumbers(bytes);
    if (mended)
        bytes = *mended;
    FeatureStream stream(bytes, harvest, progress);
    json::sax_parse(bytes, &stream);
    json rest = stream.takeRest();
    if (!rest.is_array() && !(rest.contains("features") && rest["features"].is_array()))
        readFeature(rest, harvest);
    return rest;
}

} // namespace stainscope::annotation_formats
