// A crash must not write the master key or a document to disk.
#include <sys/resource.h>

#include <fstream>

namespace idlens::server {
namespace {

/// Before main. The programs that idlens starts inherit both settings.
[[gnu::constructor]] void forbid_core_dumps() {
  const rlimit none{0, 0};
  ::setrlimit(RLIMIT_CORE, &none);
  // The kernel ignores that limit when dumps go to a crash reporter, which this leaves without any memory.
  std::ofstream("/proc/self/coredump_filter") << "0";
}

}  // namespace
}  // namespace idlens::server
