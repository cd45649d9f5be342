// Linked into every program of a sanitized build. The tests give programs a bare environment and expect some
// to fail, so the options are compiled in, and each report goes to a file that `./run sanitize` looks for.

constexpr const char* kOptions =
    "log_path='" IDLENS_REPORTS
    "/report':print_stacktrace=1"
    // That is how a failed assertion of the standard library ends.
    ":handle_abort=1"
    // Otherwise the allocator reads the clock, and libfaketime allocates to answer it: a deadlock.
    ":allocator_release_to_os_interval_ms=-1";

// NOLINTBEGIN(readability-identifier-naming): the sanitizers' names
extern "C" const char* __asan_default_options() { return kOptions; }
extern "C" const char* __ubsan_default_options() { return kOptions; }
extern "C" const char* __tsan_default_options() { return kOptions; }
// NOLINTEND(readability-identifier-naming)
