#include "core/pipeline/feature_range.h"

#include "core/base/error.h"
#include "core/cohort/stain_names.h"

#include <QByteArray>
#include <nlohmann/json.hpp>
#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>
#include <map>

// For each stain, the training patches span a few directions of feature space. Another tissue,
// scanner or staining moves all of a case's patches off that span in the same direction. So a case
// is judged by its mean patch, in which the patches' own quirks cancel.
namespace stainscope {
namespace {

using nlohmann::json;
/// By case: some of its patches of one stain, a row each.
using Samples = std::vector<cv::Mat>;

constexpr int patchesPerStain = 4000;
constexpr int patchesToJudge = 2000;
constexpr int maxDirections = 32;
constexpr std::size_t minCases = 6;
constexpr std::size_t crossValidationFolds = 3;
/// Above the training cases' median, in robust standard deviations of the logarithm.
constexpr double tolerance = 3;
constexpr std::size_t fewPatchesForUnknownCohort = 20;

/// Evenly spaced rows of each stain's patches.
std::map<std::string, cv::Mat> sample(const nn::CaseFeatures& features, int maxRows) {
    std::map<std::string, std::vector<const float*>> rows;
    for (const nn::SlideFeatures& slide : features.slides)
        for (std::size_t start = 0; start < slide.values.size(); start += features.width)
            rows[slide.stain].push_back(&slide.values[start]);

    std::map<std::string, cv::Mat> samples;
    for (const auto& [stain, all] : rows) {
        cv::Mat& chosen = samples[stain];
        chosen.create(std::min(maxRows, static_cast<int>(all.size())), features.width, CV_32F);
        for (int row = 0; row < chosen.rows; ++row)
            std::copy_n(all[row * all.size() / chosen.rows], features.width,
                        chosen.ptr<float>(row));
    }
    return samples;
}

void orthonormaliseRows(cv::Mat& rows) {
    for (int row = 0; row < rows.rows; ++row) {
        cv::Mat current = rows.row(row);
        for (int earlier = 0; earlier < row; ++earlier)
            cv::scaleAdd(rows.row(earlier), -current.dot(rows.row(earlier)), current, current);
        cv::normalize(current, current);
    }
}

/// One matrix: the features' means, their standard deviations, then a row for each direction.
class Span {
public:
    explicit Span(cv::Mat rows) : rows_(std::move(rows)) {}

    static Span fit(const Samples& samples) {
        cv::Mat patches;
        cv::vconcat(samples, patches);
        const int directions = std::min({maxDirections, patches.cols / 4, patches.rows / 4});
        Span span(cv::Mat(2 + directions, patches.cols, CV_32F));

        cv::reduce(patches, span.rows_.row(0), 0, cv::REDUCE_AVG);
        cv::Mat spread = span.rows_.row(1);
        cv::reduce(patches - cv::repeat(span.rows_.row(0), patches.rows, 1), spread, 0,
                   cv::REDUCE_SUM2);
        cv::sqrt(spread / patches.rows, spread);
        // A feature that hardly varies must not decide alone.
        cv::max(spread, 0.05 * cv::mean(spread)[0] + 1e-12, spread);
        if (directions > 0)
            span.findDirections(span.standardised(patches));
        return span;
    }

    /// The logarithm of the mean patch's squared distance from the span.
    [[nodiscard]] double distance(const cv::Mat& patches) const {
        cv::Mat rest;
        cv::reduce(standardised(patches), rest, 0, cv::REDUCE_AVG);
        if (rows_.rows > 2)
            rest -= rest * directions().t() * directions();
        return std::log(cv::norm(rest, cv::NORM_L2SQR) / static_cast<double>(rest.total()) + 1e-9);
    }

    [[nodiscard]] std::string toBase64() const {
        return QByteArray::fromRawData(rows_.ptr<char>(), rows_.total() * sizeof(float))
            .toBase64()
            .toStdString();
    }

    static Span fromBase64(const std::string& text, int width) {
        QByteArray bytes = QByteArray::fromBase64(QByteArray::fromStdString(text));
        const auto rows = static_cast<int>(bytes.size() / sizeof(float) / width);
        if (rows < 2)
            throw Error("The model's summary of its training features is damaged.");
        return Span(cv::Mat(rows, width, CV_32F, bytes.data()).clone());
    }

private:
    [[nodiscard]] cv::Mat directions() const { return rows_.rowRange(2, rows_.rows); }

    [[nodiscard]] cv::Mat standardised(const cv::Mat& patches) const {
        return (patches - cv::repeat(rows_.row(0), patches.rows, 1)) /
               cv::repeat(rows_.row(1), patches.rows, 1);
    }

    /// Subspace iteration, since cv::PCA would find all of a thousand directions to keep 32.
    void findDirections(const cv::Mat& patches) {
        cv::Mat found = directions();
        cv::RNG(1).fill(found, cv::RNG::NORMAL, 0, 1);
        for (int iteration = 0; iteration < 4; ++iteration) {
            cv::Mat(found * patches.t() * patches).copyTo(found);
            orthonormaliseRows(found);
        }
    }

    cv::Mat rows_;
};

template <class T>
T quantile(std::vector<T> values, double share) {
    const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
    std::ranges::nth_element(values, place);
    return *place;
}

/// From cases that the span was not fitted to, as a new case will be.
double distanceLimit(const Samples& samples) {
    std::vector<double> distances;
    for (std::size_t fold = 0; fold < crossValidationFolds; ++fold) {
        Samples others;
        for (std::size_t index = 0; index < samples.size(); ++index)
            if (index % crossValidationFolds != fold)
                others.push_back(samples[index]);
        const Span span = Span::fit(others);
        for (std::size_t index = fold; index < samples.size(); index += crossValidationFolds)
            distances.push_back(span.distance(samples[index]));
    }
    const double median = quantile(distances, 0.5);
    const double deviation = quantile(distances, 0.841) - median;
    return median + std::max(tolerance * deviation, std::log(1.25));
}

} // namespace

json learnFeatureRange(std::size_t caseCount,
                       const std::function<nn::CaseFeatures(std::size_t)>& load) {
    constexpr std::size_t maxCases = 250;
    const std::size_t stride = (caseCount + maxCases - 1) / maxCases;
    const auto rowsPerCase = static_cast<int>(patchesPerStain * stride / caseCount);

    std::map<std::string, Samples> samples;
    std::map<std::string, std::size_t> casesWith;
    std::vector<std::size_t> patchCounts;
    for (std::size_t index = 0; index < caseCount; ++index) {
        const nn::CaseFeatures features = load(index);
        for (const auto& [stain, rows] : sample(features, rowsPerCase))
            if (const std::size_t seen = casesWith[stain]++; seen % stride == 0 || seen < minCases)
                samples[stain].push_back(rows);
        std::size_t& patches = patchCounts.emplace_back();
        for (const nn::SlideFeatures& slide : features.slides)
            patches += slide.onGlass.size();
    }

    json range{{"few_patches", (quantile(patchCounts, 0.1) + 1) / 2}, {"stains", json::object()}};
    for (const auto& [stain, ofStain] : samples) {
        // A "stain" that one patient alone has may be their accession number, misread.
        if (casesWith[stain] < 2 && !isCommonStain(stain))
            continue;
        json& summary = range["stains"][stain];
        summary["usual"] = 2 * casesWith[stain] > caseCount;
        if (ofStain.size() >= minCases)
            summary.update(
                {{"span", Span::fit(ofStain).toBase64()}, {"limit", distanceLimit(ofStain)}});
    }
    return range;
}

std::set<std::string> stainsSeenInTraining(const json& featureRange) {
    std::set<std::string> stains;
    if (!featureRange.is_null())
        for (const auto& stain : featureRange.at("stains").items())
            stains.insert(stain.key());
    return stains;
}

std::set<std::string> usualStains(const json& featureRange) {
    auto stains = stainsSeenInTraining(featureRange);
    std::erase_if(stains, [&](const std::string& stain) {
        const json& summary = featureRange.at("stains").at(stain);
        return !summary.contains("usual") || summary["usual"] != true;
    });
    return stains;
}

bool hasLittleTissue(const json& featureRange, std::size_t patchCount) {
    return patchCount < (featureRange.is_null()
                             ? fewPatchesForUnknownCohort
                             : featureRange.at("few_patches").get<std::size_t>());
}

std::vector<std::string> stainsFarFromTraining(const json& featureRange,
                                               const nn::CaseFeatures& features) {
    std::vector<std::string> far;
    if (featureRange.is_null())
        return far;
    for (const auto& [stain, patches] : sample(features, patchesToJudge)) {
        const json range = featureRange.at("stains").value(stain, json());
        if (range.contains("span") &&
            Span::fromBase64(range.at("span"), features.width).distance(patches) >
                range.at("limit").get<double>())
            far.push_back(stain);
    }
    return far;
}

} // namespace stainscope
