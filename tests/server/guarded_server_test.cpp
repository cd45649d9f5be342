// The limits that take too long to reach at their real values. tests/e2e has the rest.
#include "server/http/guarded_server.h"

#include <gmock/gmock.h>
#include <poll.h>

#include <future>
#include <semaphore>
#include <thread>

#include "storage/file_descriptor.h"

namespace idlens::server::http {
namespace {

using namespace std::chrono_literals;
using storage::FileDescriptor;
using ::testing::EndsWith;
using ::testing::HasSubstr;
using ::testing::StartsWith;

constexpr std::string_view kSmallRequest =
    "POST /echo HTTP/1.1\r\nConnection: close\r\nContent-Length: 2\r\n\r\nhi";

constexpr std::size_t kBodyBytes = 400'000;

std::string head_for(std::size_t length, const std::string& path = "/size") {
  return "POST " + path + " HTTP/1.1\r\nConnection: close\r\nContent-Length: " + std::to_string(length) +
         "\r\n\r\n";
}

std::string request_of(std::size_t length, const std::string& path = "/size") {
  return head_for(length, path) + std::string(length, 'x');
}

std::string in_chunks(const std::string& chunks) {
  return "POST /echo HTTP/1.1\r\nConnection: close\r\nTransfer-Encoding: Chunked\r\n\r\n" + chunks;
}

std::string repeated(const std::string& text, int times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

class GuardedServerTest : public ::testing::Test {
 protected:
  ~GuardedServerTest() override {
    may_finish_.release(8);
    server_->stop_listening();
  }

  void start(const Limits& limits) {
    const auto echo = [this](const httplib::Request& request, const std::string& body, Peer& peer,
                             httplib::Response& response) {
      if (request.path == "/hold") {
        is_held_.release();
        may_finish_.acquire();
      }
      if (request.path == "/stream") peer.stream("news");
      response.body = request.path == "/echo"
                          ? body + request.get_header_value("Echo") + request.get_param_value("echo")
                      : request.path == "/"      ? request.get_header_value("Host")
                      : request.path == "/large" ? std::string(32 << 20, 'x')
                                                 : std::to_string(body.size());
    };
    server_.emplace(limits, Callbacks{[echo](const httplib::Request&) { return Responder(echo); },
                                      [](const Refusal& refusal, httplib::Response& response) {
                                        response.set_content(refusal.message, "text/plain");
                                      }});
    const std::string url = std::get<std::string>(server_->bind("127.0.0.1", 0));
    port_ = std::stoi(url.substr(url.rfind(':') + 1));
    listener_ = std::jthread([this] { server_->listen_after_bind(); });
  }

  [[nodiscard]] FileDescriptor connect_and_send(std::string_view bytes) const {
    FileDescriptor client(::socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in address{AF_INET, htons(port_), {htonl(INADDR_LOOPBACK)}, {}};
    EXPECT_EQ(::connect(client.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address), 0);
    send(client, bytes);
    return client;
  }

  static void send(const FileDescriptor& client, std::string_view bytes) {
    ::send(client.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
  }

  [[nodiscard]] std::string answer_to(std::string_view bytes) const {
    return receive(connect_and_send(bytes));
  }

  /// A request that stays in its handler until the test ends.
  [[nodiscard]] FileDescriptor put_to_work(std::size_t length) {
    FileDescriptor client = connect_and_send(request_of(length, "/hold"));
    is_held_.acquire();
    return client;
  }

  [[nodiscard]] std::size_t open_connections() const { return server_->open_connections(); }

  static bool is_answered(const FileDescriptor& client) {
    pollfd answer{client.get(), POLLIN, 0};
    return ::poll(&answer, 1, 0) > 0;
  }

  /// With MSG_WAITALL, everything until the server closes. With 0, the next piece.
  static std::string receive(const FileDescriptor& client, int flags = MSG_WAITALL) {
    std::string text(4096, '\0');
    text.resize(std::max<ssize_t>(0, ::recv(client.get(), text.data(), text.size(), flags)));
    return text;
  }

  /// Never pauses for long, so only a deadline on the whole can stop it.
  static std::string drip_until_answered(const FileDescriptor& client) {
    for (pollfd answer{client.get(), POLLIN, 0}; ::poll(&answer, 1, 10) == 0;) {
      ::send(client.get(), "x", 1, MSG_NOSIGNAL);
    }
    return receive(client);
  }

 private:
  std::counting_semaphore<> is_held_{0};
  std::counting_semaphore<> may_finish_{0};
  std::optional<GuardedServer> server_;
  int port_ = 0;
  std::jthread listener_;
};

TEST_F(GuardedServerTest, DrippedHeadersMeetTheDeadline) {
  start({.header_time = 100ms});
  EXPECT_THAT(drip_until_answered(connect_and_send("POST /echo HTTP/1.1\r\nA: ")),
              StartsWith("HTTP/1.1 408"));
}

TEST_F(GuardedServerTest, ABurstDoesNotPayForADrip) {
  start({.pace = {.bytes_per_second = 1000, .lag = 200ms}});
  EXPECT_THAT(drip_until_answered(connect_and_send(head_for(9'000'000) + std::string(8'000'000, 'x'))),
              StartsWith("HTTP/1.1 408"));
}

TEST_F(GuardedServerTest, ABodyThatKeepsThePaceMayTakeLongerThanItsLag) {
  start({.pace = {.bytes_per_second = 1, .lag = 500ms}});
  EXPECT_THAT(drip_until_answered(connect_and_send(head_for(80))), EndsWith("\n80"));
}

TEST_F(GuardedServerTest, EvenABodyThatKeepsThePaceHasADeadline) {
  start({.pace = {.bytes_per_second = 1, .longest = 200ms}});
  EXPECT_THAT(drip_until_answered(connect_and_send(head_for(9999))), StartsWith("HTTP/1.1 408"));
}

TEST_F(GuardedServerTest, AnAnswerThatIsNotReadIsGivenUp) {
  start({.pace = {.lag = 100ms}});
  const FileDescriptor client = connect_and_send(request_of(0, "/large"));
  ASSERT_THAT(receive(client, 0), StartsWith("HTTP/1.1 200"));
  while (open_connections() > 0) std::this_thread::sleep_for(10ms);
  std::size_t received = 0;
  while (const std::size_t size = receive(client).size()) received += size;
  EXPECT_LT(received, 30 << 20);
}

TEST_F(GuardedServerTest, AnIdleConnectionIsClosed) {
  start({.idle = 20ms});
  EXPECT_EQ(receive(connect_and_send("")), "");
}

TEST_F(GuardedServerTest, PipelinedRequestsAreAnsweredInTurn) {
  start({});
  const std::string first = "POST /echo HTTP/1.1\r\nContent-Length: 3\r\n\r\none";
  EXPECT_THAT(receive(connect_and_send(first + std::string(kSmallRequest))),
              ::testing::MatchesRegex("HTTP/1.1 200.*oneHTTP/1.1 200.*hi"));
}

TEST_F(GuardedServerTest, ChunksAreJoined) {
  start({});
  EXPECT_THAT(answer_to(in_chunks("3\r\none\r\n0A ;a=\"b\"\r\n0\r\n\r\n56789\r\n0;c\r\nEcho: no\r\n\r\n")),
              EndsWith("\r\n\r\none0\r\n\r\n56789"));
}

TEST_F(GuardedServerTest, AHeaderArrivesAsItWasSent) {
  start({});
  const std::string range = "Range: bytes=" + repeated("0-1,", 5000) + "x\r\n";
  EXPECT_THAT(answer_to("\r\nGET /echo HTTP/1.0\r\n" + range + "echo: \t%0d%0a+ \r\n\r\n"),
              EndsWith("\r\n\r\n%0d%0a+"));
}

TEST_F(GuardedServerTest, AQueryValueArrivesWhole) {
  start({});
  EXPECT_THAT(answer_to("GET /echo?a=1&echo=who?x=y==%26&b=2 HTTP/1.0\r\n\r\n"), EndsWith("\nwho?x=y==&"));
}

TEST_F(GuardedServerTest, ATargetMayBeAWholeUrl) {
  start({});
  EXPECT_THAT(answer_to("GET http://a.example/echo?echo=hi HTTP/1.0\r\n\r\n"), EndsWith("\nhi"));
  EXPECT_THAT(answer_to("GET HTTPS://a.example:1 HTTP/1.0\r\nHost: b\r\n\r\n"), EndsWith("\na.example:1"));
}

TEST_F(GuardedServerTest, AnAnswerIsDatedAndOffersNoRanges) {
  start({});
  const std::string answer = answer_to("HEAD /size HTTP/1.0\r\n\r\n");
  EXPECT_THAT(answer, ::testing::ContainsRegex("Date: [A-Z].., [0-9]{2} [A-Z].. 2... ..:..:.. GMT\r\n"));
  EXPECT_THAT(answer, Not(HasSubstr("Accept-Ranges")));
}

TEST_F(GuardedServerTest, AStreamIsInChunksOnlyForAClientThatKnowsThem) {
  start({});
  EXPECT_THAT(answer_to(request_of(0, "/stream")), EndsWith("\r\n\r\n4\r\nnews\r\n0\r\n\r\n"));
  const std::string old = answer_to("GET /stream HTTP/1.0\r\n\r\n");
  EXPECT_THAT(old, EndsWith("\r\n\r\nnews"));
  EXPECT_THAT(old, Not(HasSubstr("chunked")));
}

TEST_F(GuardedServerTest, DoubtfulFramingIsRefusedAndNothingAfterItIsRead) {
  start({});
  const auto expect_refused = [&](const std::string& request) {
    const std::string answer = answer_to(request + std::string(kSmallRequest));
    EXPECT_THAT(answer, StartsWith("HTTP/1.1 400")) << request;
    EXPECT_THAT(answer, Not(HasSubstr("HTTP/1.1 200"))) << request;
  };
  for (const std::string header :
       {"Content-Length : 5", " Content-Length: 5", "Content-Length: %35", "Content-Length: +5",
        "Content-Length:", "Content-Length: 5, 5", "A: b\nContent-Length: 5", "A: b\rContent-Length: 5",
        "Content-Length 5", "Transfer-Encoding: %63hunked",
        "Transfer-Encoding:", "Transfer-Encoding:\r\n chunked", "Transfer-Encoding: chunked, identity",
        "Transfer-Encoding: chunked\r\nTransfer-Encoding: chunked",
        "Transfer-Encoding: chunked\r\ncontent-length: 5"}) {
    expect_refused("POST /echo HTTP/1.1\r\n" + header + "\r\n\r\n0\r\n\r\n");
  }
  expect_refused("POST /echo HTTP/1.0\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n\r\n");
  for (const std::string chunk : {"1\nx\r\n", "1\r\nx\n", "1\r\nxy\r\n", "0x1\r\nx\r\n", "+1\r\nx\r\n",
                                  " 1\r\nx\r\n", "1 \r\nx\r\n", "1;a\nb\r\nx\r\n", "\r\n", "0\r\n"}) {
    expect_refused("POST /echo HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n" + chunk + "0\r\n\r\n");
  }
}

TEST_F(GuardedServerTest, EveryPartOfAChunkedBodyIsBounded) {
  start({.body_bytes = 1 << 16});
  const std::string full = repeated("100\r\n" + std::string(256, 'x') + "\r\n", 256);
  EXPECT_THAT(answer_to(in_chunks(full + "0\r\n\r\n")), StartsWith("HTTP/1.1 200"));
  for (const std::string& chunks :
       {full + "1\r\n", repeated("f", 17) + "\r\n", repeated("0", 2000), "1;" + repeated("x", 2000),
        repeated("1;extension\r\nx\r\n", 5000), "0\r\n" + repeated("a: b\r\n", 6000)}) {
    EXPECT_THAT(answer_to(in_chunks(chunks)), StartsWith("HTTP/1.1 413")) << chunks.substr(0, 20);
  }
}

TEST_F(GuardedServerTest, LargeBodiesShareABudgetThatSmallOnesDoNotNeed) {
  start({.body_bytes = kBodyBytes, .queue_time = 50ms});
  const FileDescriptor holder = put_to_work(kBodyBytes);
  const std::string refusal = answer_to(request_of(kBodyBytes));
  EXPECT_THAT(refusal, StartsWith("HTTP/1.1 503"));
  EXPECT_THAT(refusal, HasSubstr("Retry-After: 1"));
  EXPECT_THAT(answer_to(kSmallRequest), StartsWith("HTTP/1.1 200"));
}

TEST_F(GuardedServerTest, BodiesThatAreOnlyDeclaredKeepNobodyWaiting) {
  start({.body_bytes = kBodyBytes, .slow_after = 1h});
  std::list<FileDescriptor> drippers;
  while (drippers.size() < 20)
    drippers.push_back(connect_and_send(head_for(kBodyBytes) + std::string(20'000, 'x')));
  EXPECT_THAT(answer_to(request_of(kBodyBytes)), EndsWith("\n400000"));
  EXPECT_TRUE(std::ranges::none_of(drippers, is_answered));
}

TEST_F(GuardedServerTest, ASlowBodyKeepsAThirdOfTheBudgetAndNoMore) {
  start({.body_bytes = kBodyBytes, .slow_after = 50ms});
  const FileDescriptor modest = connect_and_send(head_for(100'001) + std::string(100'000, 'x'));
  const FileDescriptor greedy = connect_and_send(head_for(kBodyBytes) + std::string(kBodyBytes - 1, 'x'));
  while (!is_answered(greedy)) ASSERT_THAT(answer_to(request_of(kBodyBytes)), EndsWith("\n400000"));
  EXPECT_THAT(receive(greedy), StartsWith("HTTP/1.1 503"));
  send(modest, "x");
  EXPECT_THAT(receive(modest), EndsWith("\n100001"));
}

TEST_F(GuardedServerTest, ASlowReaderLosesItsShare) {
  start({.body_bytes = kBodyBytes, .slow_after = 50ms});
  const FileDescriptor reader = connect_and_send(request_of(0, "/large"));
  ASSERT_THAT(receive(reader, 0), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(answer_to(request_of(kBodyBytes)), EndsWith("\n400000"));
}

TEST_F(GuardedServerTest, BodiesThatArriveInterleavedAllFinish) {
  start({.body_bytes = kBodyBytes, .slow_after = 1h});
  std::list<std::future<std::string>> answers;
  while (answers.size() < 16) {
    answers.push_back(std::async(std::launch::async, [this] {
      const FileDescriptor client = connect_and_send(head_for(kBodyBytes));
      for (int piece = 0; piece < 10; ++piece) {
        send(client, std::string(kBodyBytes / 10, 'x'));
        std::this_thread::sleep_for(2ms);
      }
      return receive(client);
    }));
  }
  for (auto& answer : answers) EXPECT_THAT(answer.get(), EndsWith("\n400000"));
}

TEST_F(GuardedServerTest, AConnectionOverTheLimitIsRefusedWhenAllOthersAreAtWork) {
  start({.connections = 1, .slow_after = 0ms});
  const FileDescriptor working = put_to_work(0);
  EXPECT_THAT(answer_to(""), StartsWith("HTTP/1.1 503"));
}

TEST_F(GuardedServerTest, AtTheLimitAnIdleOrSlowConnectionMakesRoom) {
  start({.connections = 1, .header_time = 1h, .slow_after = 0ms});
  for (const char* unfinished : {"", "POST /", "POST / HTTP/1.1\r\nContent-Length: 1\r\n\r\n"}) {
    while (open_connections() > 0) std::this_thread::sleep_for(1ms);
    const FileDescriptor waiting = connect_and_send(unfinished);
    while (!is_answered(waiting)) std::ignore = answer_to(kSmallRequest);
    EXPECT_EQ(receive(waiting), "");
  }
}

}  // namespace
}  // namespace idlens::server::http
