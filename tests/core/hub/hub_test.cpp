#include "core/hub/hub.h"
#include "core/io/files.h"
#include "tests/support/checks.h"
#include "tests/support/mock_hub.h"

#include <algorithm>
#include <future>
#include <memory>
#include <stop_token>

namespace stainscope::hub {

using test::MockHub;
using namespace std::chrono_literals;

class HubTest : public QObject {
    Q_OBJECT

    static constexpr auto address = "/lab/model/resolve/main/weights";

    std::unique_ptr<test::ScratchFolder> cache_;
    std::unique_ptr<MockHub> hub_;
    Access access_;
    std::string content_;

    bool fetchWeights(const Progress& progress = {}) {
        return fetch(access_, "lab/model", "weights", progress);
    }
    [[nodiscard]] std::filesystem::path stored() const {
        return folderOf(access_, "lab/model") / "weights";
    }
    void answerWith(int status, const QByteArray& code) {
        hub_->alter = [=](const auto&, MockHub::Response& response) {
            response = {status, {{"X-Error-Code", code}, {"Content-Length", "0"}}, {}};
        };
    }

private Q_SLOTS:
    void initTestCase() {
        for (int i = 0; content_.size() < 3'000'000; ++i)
            content_ += std::to_string(i);
    }

    void init() {
        cache_ = std::make_unique<test::ScratchFolder>();
        hub_ = std::make_unique<MockHub>();
        hub_->files[address] = content_;
        access_ = {hub_->url(), "hf_secret", cache_->path()};
    }

    void downloadsOnAWorkerThreadThenWorksOffline() {
        std::vector<double> fractions;
        const Progress progress([&](double done, std::string_view) { fractions.push_back(done); });
        auto fetched = std::async(std::launch::async, [&] { return fetchWeights(progress); });
        QTRY_VERIFY_WITH_TIMEOUT(fetched.wait_for(0s) == std::future_status::ready, 60s);
        QVERIFY(fetched.get());
        QVERIFY(readFile(stored()) == content_);
        QVERIFY(std::ranges::is_sorted(fractions));
        QCOMPARE(fractions.back(), 1.0);
        QCOMPARE(hub_->requests.back().headers["authorization"], "Bearer hf_secret");

        hub_->requests.clear();
        QVERIFY(fetchWeights());
        QVERIFY(hub_->requests.empty());
    }

    void theTokenDoesNotFollowARedirect() {
        MockHub store;
        store.files["/blob"] = content_;
        hub_->alter = [&](const auto&, MockHub::Response& response) {
            response = {302,
                        {{"Location", store.url().toEncoded() + "/blob"},
                         {"X-Linked-Etag", response.headers["ETag"]},
                         {"X-Linked-Size", response.headers["Content-Length"]},
                         {"Content-Length", "5"}},
                        "Found"};
        };
        QVERIFY(fetchWeights());
        QVERIFY(readFile(stored()) == content_);
        QCOMPARE(store.requests.size(), 1);
        QVERIFY(!store.requests[0].headers.contains("authorization"));
    }

    void aBrokenConnectionIsTakenUpAgain() {
        hub_->alter = [](const auto&, MockHub::Response& response) {
            response.body.truncate(1'200'000);
        };
        QVERIFY(fetchWeights());
        QVERIFY(readFile(stored()) == content_);
        QCOMPARE_GE(hub_->requests.size(), 4);
    }

    void aCancelledDownloadResumes_data() {
        QTest::addColumn<bool>("serverResumes");
        QTest::newRow("ranges") << true;
        QTest::newRow("no ranges") << false;
    }

    void aCancelledDownloadResumes() {
        hub_->alter = [](const auto&, MockHub::Response& response) {
            response.body.truncate(1000);
        };
        std::stop_source stop;
        const Progress progress(
            [&](double done, std::string_view) { done > 0 && stop.request_stop(); },
            stop.get_token());
        QVERIFY_THROWS_EXCEPTION(Cancelled, fetchWeights(progress));
        QVERIFY(!exists(stored()));

        QFETCH(bool, serverResumes);
        hub_->alter = [&](const auto&, MockHub::Response& response) {
            if (!serverResumes && response.status == 206)
                response = {200, {}, QByteArray::fromStdString(content_)};
        };
        QVERIFY(fetchWeights());
        QCOMPARE(hub_->requests.back().headers["range"], "bytes=1000-");
        QVERIFY(readFile(stored()) == content_);
    }

    void damagedBytesAreDiscarded() {
        hub_->alter = [](const auto&, MockHub::Response& response) { response.body[99] = 'x'; };
        VERIFY_ERROR(fetchWeights(), "arrived damaged");
        QVERIFY(is_empty(stored().parent_path()));
    }

    void smallFilesAreCheckedAsGitDoes() {
        hub_->alter = [](const auto&, MockHub::Response& response) {
            response.headers["ETag"] = "\"ce013625030ba8dba906f756967f9e9ca394464a\"";
        };
        hub_->files[address] = "jello\n";
        VERIFY_ERROR(fetchWeights(), "arrived damaged");
        hub_->files[address] = "hello\n";
        QVERIFY(fetchWeights());
    }

    void failuresSayWhatToDo() {
        QVERIFY(!fetch(access_, "lab/model", "other"));
        answerWith(403, "GatedRepo");
        VERIFY_ERROR(fetchWeights(), "Accept its terms at https://huggingface.co/lab/model");
        answerWith(401, "RepoNotFound");
        VERIFY_ERROR(fetchWeights(), "has no model lab/model");
        answerWith(403, "");
        VERIFY_ERROR(fetchWeights(), "refuses access");
        answerWith(503, "");
        VERIFY_ERROR(fetchWeights(), "HTTP 503");
        hub_.reset();
        VERIFY_ERROR(fetchWeights(), "Check the network");
        access_.token = "hf_secret\nmore";
        const QString complaint = test::errorOf([&] { fetchWeights(); });
        QVERIFY(complaint.contains("token") && !complaint.contains("secret"));
    }

    void namesStayInsideTheCache() {
        for (const auto* name : {"../up", "a/..", "a/b/c", "/a", "a", "a/b\n"})
            VERIFY_ERROR(folderOf(access_, name), "not the name");
    }

    void theTokenComesFromTheUserThenTheEnvironmentThenTheLogin() {
        writeFile(*cache_ / "token", "stored\n");
        qputenv("HF_TOKEN_PATH", (*cache_ / "token").string());
        qputenv("HF_TOKEN", "exported");
        QCOMPARE(defaultAccess(" typed ").token, "typed");
        QCOMPARE(defaultAccess().token, "exported");
        qunsetenv("HF_TOKEN");
        QCOMPARE(defaultAccess().token, "stored");
    }
};

} // namespace stainscope::hub

QTEST_GUILESS_MAIN(stainscope::hub::HubTest)
#include "hub_test.moc"
