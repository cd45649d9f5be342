// The fence around image_url: its rule as a function, and downloads from servers that the test starts.
#include "server/service/download.h"

#include <gmock/gmock.h>
#include <httplib.h>

#include <atomic>
#include <cstdlib>
#include <thread>

#include "tests/temporary_folder.h"

namespace idlens::server {
namespace {

using namespace std::chrono_literals;
using ::testing::HasSubstr;

bool is_public(const char* text) {
  sockaddr_in v4{.sin_family = AF_INET};
  if (::inet_pton(AF_INET, text, &v4.sin_addr) == 1)
    return is_public_address(reinterpret_cast<sockaddr&>(v4));
  sockaddr_in6 v6{.sin6_family = AF_INET6};
  EXPECT_EQ(::inet_pton(AF_INET6, text, &v6.sin6_addr), 1) << text;
  return is_public_address(reinterpret_cast<sockaddr&>(v6));
}

TEST(PublicAddressTest, RefusesBothEndsOfEachSpecialRange) {
  for (const char* address : {"0.0.0.0",
                              "0.255.255.255",
                              "10.0.0.0",
                              "10.255.255.255",
                              "100.64.0.0",
                              "100.127.255.255",
                              "127.0.0.1",
                              "127.255.255.255",
                              "169.254.0.0",
                              "169.254.255.255",
                              "172.16.0.0",
                              "172.31.255.255",
                              "192.0.0.0",
                              "192.0.2.255",
                              "192.88.99.1",
                              "192.168.0.0",
                              "192.168.255.255",
                              "198.18.0.0",
                              "198.19.255.255",
                              "198.51.100.7",
                              "203.0.113.7",
                              "224.0.0.0",
                              "240.0.0.0",
                              "255.255.255.255",
                              "::",
                              "::1",
                              "::ffff:127.0.0.1",
                              "::ffff:11.0.0.1",
                              "::10.0.0.1",
                              "64:ff9b::10.0.0.1",
                              "100::1",
                              "2001::1",
                              "2001:1ff::1",
                              "2001:db8::1",
                              "2002:a00:1::1",
                              "3fff::1",
                              "fc00::",
                              "fdff::1",
                              "fe80::1",
                              "fec0::1",
                              "ff02::1"}) {
    EXPECT_FALSE(is_public(address)) << address;
  }
  EXPECT_FALSE(is_public_address(sockaddr{.sa_family = AF_UNIX}));
}

TEST(PublicAddressTest, AllowsTheirNeighbours) {
  for (const char* address :
       {"1.0.0.0",         "9.255.255.255",   "11.0.0.0",        "100.63.255.255", "100.128.0.0",
        "126.255.255.255", "128.0.0.0",       "169.253.255.255", "169.255.0.0",    "172.15.255.255",
        "172.32.0.0",      "192.167.255.255", "192.169.0.0",     "198.17.255.255", "198.20.0.0",
        "223.255.255.255", "2001:200::1",     "2001:db9::1",     "2003::1",        "2a00::1"}) {
    EXPECT_TRUE(is_public(address)) << address;
  }
}

/// An https server on loopback.
class Site {
 public:
  Site(const std::filesystem::path& certificate, const std::filesystem::path& key)
      : server_(certificate.c_str(), key.c_str()) {
    using httplib::Request;
    using httplib::Response;
    server_.set_pre_routing_handler([this](const Request&, Response&) {
      ++requests;
      return httplib::Server::HandlerResponse::Unhandled;
    });
    server_.Get("/photo",
                [](const Request&, Response& response) { response.set_content("the photo", "image/jpeg"); });
    server_.Get("/to", [](const Request& request, Response& response) {
      response.set_redirect(request.get_param_value("url"));
    });
    server_.Get("/endless", [](const Request& request, Response& response) {
      const std::string piece(std::stoul(request.get_param_value("piece")), 'x');
      response.set_chunked_content_provider("image/jpeg", [piece](std::size_t, httplib::DataSink& sink) {
        std::this_thread::sleep_for(1ms);
        return sink.write(piece.data(), piece.size());
      });
    });
    port = server_.bind_to_any_port("127.0.0.1");
    url = "https://127.0.0.1:" + std::to_string(port);
    thread_ = std::jthread([this] { server_.listen_after_bind(); });
    while (!server_.is_running()) std::this_thread::yield();
  }
  ~Site() { server_.stop(); }

  int port;
  std::string url;
  std::atomic<int> requests = 0;

 private:
  httplib::SSLServer server_;
  std::jthread thread_;
};

class DownloadTest : public ::testing::Test {
 protected:
  /// The test's rule lets through one of its two sites, as the real one would a public address.
  [[nodiscard]] std::string fetch(const std::string& url, DownloadRules rules = {}) const {
    rules.may_connect = [this](const sockaddr& address) {
      return ntohs(reinterpret_cast<const sockaddr_in&>(address).sin_port) == allowed.port;
    };
    rules.trusted_certificates = certificate;
    return text_of(download(url, rules));
  }

  static std::string text_of(const Outcome<std::string>& outcome) {
    const auto* failure = std::get_if<Failure>(&outcome);
    return failure != nullptr ? failure->message : std::get<std::string>(outcome);
  }

  [[nodiscard]] std::filesystem::path make_certificate() const {
    const std::string command =
        "cd '" + (folder / "").string() +
        "' && openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
        "-addext subjectAltName=IP:127.0.0.1 -keyout key -out certificate 2>/dev/null";
    EXPECT_EQ(std::system(command.c_str()), 0);
    return folder / "certificate";
  }

  testing::TemporaryFolder folder;
  std::filesystem::path certificate = make_certificate();
  Site allowed{certificate, folder / "key"};
  Site fenced{certificate, folder / "key"};
};

TEST_F(DownloadTest, FollowsThreeRedirectsAndNoMore) {
  EXPECT_EQ(fetch(allowed.url + "/to?url=/to%3Furl%3D/to%253Furl%253D/photo"), "the photo");
  EXPECT_THAT(fetch(allowed.url + "/to?url=/to%3Furl%3D/to%253Furl%253D/to%25253Furl%25253D/photo"),
              HasSubstr("more than 3"));
}

TEST_F(DownloadTest, NeverReachesAFencedAddressDirectlyOrByRedirect) {
  EXPECT_THAT(text_of(download(fenced.url + "/photo", {})), HasSubstr("public address"));
  EXPECT_THAT(fetch(allowed.url + "/to?url=" + fenced.url + "/photo"), HasSubstr("public address"));
  EXPECT_EQ(allowed.requests, 1);
  EXPECT_EQ(fenced.requests, 0);
}

TEST_F(DownloadTest, TakesOnlyHttpsWithATrustedCertificate) {
  const std::string plain = "http://127.0.0.1:" + std::to_string(allowed.port) + "/photo";
  for (const std::string& url : {plain, "file://" + certificate.string(), allowed.url + "/to?url=" + plain}) {
    EXPECT_THAT(fetch(url), HasSubstr("must be https")) << url;
  }
  EXPECT_THAT(fetch("https://user:secret@" + allowed.url.substr(8)), HasSubstr("user name"));
  EXPECT_THAT(text_of(download(allowed.url + "/photo", {.may_connect = [](auto&) { return true; }})),
              HasSubstr("certificate"));
  EXPECT_THAT(fetch(allowed.url + "/missing"), HasSubstr("HTTP 404"));
}

TEST_F(DownloadTest, AnEndlessFileIsStoppedBySizeByTimeOrByCancelling) {
  EXPECT_THAT(fetch(allowed.url + "/endless?piece=1000000"), HasSubstr("25 MiB"));
  EXPECT_THAT(fetch(allowed.url + "/endless?piece=1", {.time = 100ms}), HasSubstr("in time"));
  EXPECT_THAT(
      fetch(allowed.url + "/endless?piece=1", {.is_cancelled = [this] { return allowed.requests == 3; }}),
      HasSubstr("aborted"));
}

}  // namespace
}  // namespace idlens::server
