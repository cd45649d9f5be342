#include "server/service/readers.h"

#include <nlohmann/json.hpp>

#include "server/telemetry/log.h"
#include "server/telemetry/metrics.h"

namespace idlens::server {
namespace {

using std::chrono::steady_clock;

constexpr std::size_t kMaxWaitingPerWorker = 64;
/// Clients give up after a minute, and reading an image for one that has gone helps nobody.
constexpr std::chrono::seconds kLongestWait{30};

Failure busy() { return {Failure::Code::kUnavailable, "The server is busy: too many scans are waiting."}; }

}  // namespace

Readers::Readers(unsigned workers, storage::Clock clock)
    : clock_(std::move(clock)), workers_(workers, kMaxWaitingPerWorker * workers) {}

Outcome<OrderedJson> Readers::read(const Caller& caller, const ScanRequest& request) {
  const steady_clock::time_point queued = steady_clock::now();
  steady_clock::time_point started;
  auto job = workers_.submit(caller.owner, [&]() -> Outcome<OrderedJson> {
    started = steady_clock::now();
    return started - queued > kLongestWait ? busy() : scan_image(request, clock_());
  });
  if (!job) return busy();
  Outcome<OrderedJson> outcome = job->get();

  const auto* failure = std::get_if<Failure>(&outcome);
  if (failure != nullptr && failure->code == Failure::Code::kInternalFault)
    log_error("fault", failure->message);
  const auto status_of = [&](const char* section) -> std::string_view {
    return std::get<OrderedJson>(outcome)[section]["status"].get_ref<const std::string&>();
  };
  metrics::count_scan(request.mode == ocr::Mode::kZone ? "mrz" : "full",
                      failure != nullptr ? code_name(failure->code) : status_of("meta"),
                      failure != nullptr ? "absent" : status_of("mrz"), started - queued,
                      steady_clock::now() - started);
  return outcome;
}

}  // namespace idlens::server
