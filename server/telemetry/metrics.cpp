#include "server/telemetry/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>
#include <unistd.h>

#include <ctime>
#include <fstream>

namespace idlens::server::metrics {
namespace {

using prometheus::MetricType;
using Counters = prometheus::Family<prometheus::Counter>;
using Histograms = prometheus::Family<prometheus::Histogram>;

struct Families {
  Counters& counters(const char* name, const char* help) {
    return prometheus::BuildCounter().Name(name).Help(help).Register(registry);
  }
  Histograms& histograms(const char* name, const char* help) {
    return prometheus::BuildHistogram().Name(name).Help(help).Register(registry);
  }

  prometheus::Registry registry;
  Counters& requests = counters("idlens_http_requests_total", "HTTP requests that were answered");
  Histograms& request_time =
      histograms("idlens_http_request_duration_seconds", "From a request's first byte to its answer");
  Counters& tool_calls = counters("idlens_tool_calls_total", "MCP tool calls");
  Counters& scans = counters("idlens_scans_total", "Scans that a worker finished");
  Histograms& wait_time = histograms("idlens_scan_wait_seconds", "How long a scan waited for a worker");
  Histograms& scan_time = histograms("idlens_scan_duration_seconds", "How long a worker took over a scan");
  prometheus::Counter& store_faults =
      counters("idlens_store_faults_total", "Calls that the store failed").Add({});
  prometheus::Counter& expired =
      counters("idlens_scans_expired_total", "Expired scans that were swept").Add({});
};

Families& families() {
  static Families instance;
  return instance;
}

void observe(Histograms& histograms, const prometheus::Labels& labels, Seconds time) {
  static const prometheus::Histogram::BucketBoundaries buckets{0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                                               0.25,  0.5,    1,     2.5,  5,     10,   30};
  histograms.Add(labels, buckets).Observe(time.count());
}

template <typename Number>
prometheus::MetricFamily sample(const char* name, const char* help, Number value,
                                MetricType type = MetricType::Gauge) {
  prometheus::ClientMetric metric;
  metric.gauge.value = metric.counter.value = static_cast<double>(value);
  return {name, help, type, {metric}};
}

long resident_bytes() {
  long pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return pages * ::sysconf(_SC_PAGESIZE);
}

}  // namespace

void count_request(std::string_view method, std::string_view route, int status, Seconds time) {
  prometheus::Labels labels{{"method", std::string(method)}, {"route", std::string(route)}};
  observe(families().request_time, labels, time);
  labels["status"] = std::to_string(status);
  families().requests.Add(labels).Increment();
}

void count_tool_call(std::string_view tool, std::string_view outcome) {
  families().tool_calls.Add({{"tool", std::string(tool)}, {"outcome", std::string(outcome)}}).Increment();
}

void count_scan(std::string_view mode, std::string_view status, std::string_view mrz_status, Seconds waited,
                Seconds time) {
  prometheus::Labels labels{{"mode", std::string(mode)}};
  observe(families().wait_time, {}, waited);
  observe(families().scan_time, labels, time);
  labels.insert({{"status", std::string(status)}, {"mrz", std::string(mrz_status)}});
  families().scans.Add(labels).Increment();
}

void count_store_fault() { families().store_faults.Increment(); }

void count_expired(int scans) { families().expired.Increment(scans); }

std::string exposition(const Levels& levels) {
  std::vector<prometheus::MetricFamily> all = families().registry.Collect();
  all.insert(all.end(),
             {sample("idlens_ready", "1 when /readyz answers 200", levels.is_ready),
              sample("idlens_workers", "Images that can be read at once", levels.workers),
              sample("idlens_scans_waiting", "Scans in the queue for a worker", levels.scans_waiting),
              sample("idlens_http_connections", "Open connections", levels.connections),
              sample("process_resident_memory_bytes", "Resident memory", resident_bytes()),
              sample("process_cpu_seconds_total", "User and system time",
                     static_cast<double>(std::clock()) / CLOCKS_PER_SEC, MetricType::Counter)});
  return prometheus::TextSerializer().Serialize(all);
}

}  // namespace idlens::server::metrics
