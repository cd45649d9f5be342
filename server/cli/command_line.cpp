#include "server/cli/command_line.h"

#include <CLI/CLI.hpp>
#include <charconv>
#include <cstdlib>

#include "mrz/dates.h"
#include "mrz/states.h"
#include "mrz/transliteration.h"
#include "server/access/issuer_keys.h"
#include "server/http/url.h"
#include "server/service/worker_pool.h"

namespace idlens::server {
namespace {

constexpr int kUsageError = 2;
constexpr unsigned kMaxThreads = 1024;

/// A path in one of the XDG base folders; empty when there is no home to find it from.
std::filesystem::path xdg_path(const char* variable, const char* under_home, const char* name) {
  const char* base = std::getenv(variable);
  if (base != nullptr && base[0] == '/') return std::filesystem::path(base) / name;
  const char* home = std::getenv("HOME");
  return home != nullptr && home[0] == '/' ? std::filesystem::path(home) / under_home / name : "";
}

void add_options(CLI::App& app, storage::StoreLocation& store) {
  store.data_dir = xdg_path("XDG_DATA_HOME", ".local/share", "idlens");
  store.key_file = xdg_path("XDG_CONFIG_HOME", ".config", "idlens/master.key");
  app.add_option("--data-dir", store.data_dir, "Where results are stored");
  app.add_option("--key-file", store.key_file, "The master key, made on first start");
  app.add_option("--database-url", store.database_url,
                 "Keep the store in PostgreSQL, at this postgresql:// URL");
}

void add_options(CLI::App& app, ServerOptions& options) {
  options.workers = usable_cores();

  add_options(app, options.store);
  app.add_option("--image-root", options.image_roots,
                 "A folder that image_path may read. Repeat it, or separate folders with colons")
      ->delimiter(':');
  app.add_option("--workers", options.workers, "Images to read at once")
      ->default_str("cores")
      ->check(CLI::Range(1U, kMaxThreads));
  app.add_option("--max-retain-hours", options.max_retain_hours,
                 "The longest that a caller may keep a result")
      ->check(CLI::Range(0, kLongestRetainHours));
  const CLI::Range count(std::int64_t{0}, std::int64_t{1'000'000'000'000});
  app.add_option("--rate-limit", options.rate_limit, "Scans a minute for each caller; 0 is no limit")
      ->check(count);
  app.add_option("--monthly-quota", options.monthly_quota, "Scans a month for each caller; 0 is no limit")
      ->check(count);
}

void add_access_options(CLI::App& serve, ServeCommand& command) {
  const auto set_public_url = [&command](const std::string& url) {
    const std::optional<std::string> origin = http::origin_of(url);
    if (!origin || url.find_first_of("/?#", url.find("//") + 2) < url.size() - 1)
      throw CLI::ValidationError("--public-url",
                                 "expected a URL with no path, such as https://idlens.example");
    command.public_url = *origin;
  };
  serve.add_option_function<std::string>("--public-url", set_public_url,
                                         "Where callers reach the server, behind a proxy");
  const auto set_issuer = [&command](const std::string& url) {
    if (!is_trusted_url(url)) throw CLI::ValidationError("--oauth-issuer", "expected an https URL");
    command.oauth_issuer = url;
  };
  serve.add_option_function<std::string>("--oauth-issuer", set_issuer,
                                         "Take JWT access tokens from this issuer");
  serve.add_option("--oauth-audience", command.oauth_audience,
                   "The audience that a token must name, if not the server's URL");
  serve.add_option("--oauth-scope", command.oauth_scope, "The scope that a token must have")
      ->check([](const std::string& scope) {
        return scope.empty() || scope.find_first_of(" \"\\\r\n") != std::string::npos ? "expected one scope"
                                                                                      : "";
      });
  serve.add_option("--metrics-key", command.metrics_key, "The name of the one key that may read /metrics");
}

CLI::App* add_command(CLI::App& app, ServeCommand& command) {
  CLI::App* serve = app.add_subcommand("serve", "Serve MCP at /mcp, REST at /v1, and the page at /.");
  serve->option_defaults()->always_capture_default();
  serve->add_option("--host", command.host, "Any but a loopback address needs credentials");
  serve->add_option("--port", command.port, "0 takes any free port")->check(CLI::Range(0, 65535));
  CLI::Option* cert = serve->add_option("--tls-cert", command.tls_cert,
                                        "Serve https with this certificate and its chain, in PEM");
  CLI::Option* key = serve->add_option("--tls-key", command.tls_key, "The certificate's private key, in PEM");
  cert->needs(key);
  key->needs(cert);
  serve
      ->add_option("--decode-mib", command.decode_mib,
                   "Memory for decoding, for every two workers. One image may take it all")
      ->check(CLI::Range(64, 4096));
  add_access_options(*serve, command);
  add_options(*serve, command.options);
  return serve;
}

CLI::App* add_command(CLI::App& app, StdioCommand& command) {
  CLI::App* stdio = app.add_subcommand("stdio", "Serve MCP on standard input and output.");
  stdio->option_defaults()->always_capture_default();
  add_options(*stdio, command.options);
  return stdio;
}

CLI::App* add_command(CLI::App& app, ScanCommand& command) {
  CLI::App* scan = app.add_subcommand("scan", "Read image files or folders. Nothing is stored.");
  scan->add_option("paths", command.paths,
                   "JPEG, PNG, WebP, HEIC, BMP, TIFF or PDF files, or folders of them")
      ->required();
  scan->add_option("--back", command.back, "The other side of the document in the one file given")
      ->check(CLI::ExistingFile);
  scan->callback([&command] {
    if (!command.back.empty() && (command.paths.size() > 1 || is_directory(command.paths.front())))
      throw CLI::ValidationError("--back", "give one file as the front");
  });
  CLI::Option* json =
      scan->add_flag("--json", command.json, "Print one JSON result a line instead of a table");
  scan->add_flag("--csv", command.csv, "Print a row for each file, for a spreadsheet")->excludes(json);
  scan->add_option("--expect-country", command.expect_country, "Check that this state is the issuer")
      ->type_name("CODE")
      ->check([](const std::string& code) {
        return mrz::state_name(mrz::fold_to_ascii(code)) ? "" : "expected a state's code, such as DEU";
      });
  scan->add_option("--mode", command.mode, "mrz reads the machine readable zone alone")
      ->check(CLI::IsMember({"full", "mrz"}));
  command.jobs = usable_cores();
  scan->add_option("--jobs", command.jobs, "Files to read at once; by default, one a core")
      ->check(CLI::Range(1U, kMaxThreads));
  return scan;
}

CLI::App* add_command(CLI::App& app, ParseCommand& command) {
  CLI::App* parse = app.add_subcommand("parse", "Parse the text of a zone from standard input.");
  parse->add_flag("--json", command.json, "Print the result as JSON");
  const auto set_today = [&command](const std::string& text) {
    command.today = mrz::parse_iso_date(text);
    if (!command.today) throw CLI::ValidationError("--today", "expected a date such as 2027-01-31");
  };
  parse->add_option_function<std::string>("--today", set_today, "Judge centuries and expiry as on this day")
      ->type_name("YYYY-MM-DD");
  return parse;
}

void add_limit(CLI::App& app, const char* name, std::optional<std::optional<std::int64_t>>& limit,
               const char* unset, const char* description) {
  const auto set = [&limit, name, unset](const std::string& text) {
    limit.emplace();
    if (text == unset) return;
    const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), limit->emplace());
    if (fault != std::errc() || end != text.data() + text.size() || **limit < 0)
      throw CLI::ValidationError(name, std::string("expected a whole number, or ") + unset);
  };
  app.add_option_function<std::string>(name, set, description)->type_name(std::string("N|") + unset);
}

/// A subcommand that sets the command's action. The store's options may stand before it or after.
template <typename Command>
CLI::App* add_action(CLI::App& parent, Command& command, typename Command::Action action, const char* name,
                     const char* description) {
  return parent.add_subcommand(name, description)
      ->fallthrough()
      ->footer("It also takes --data-dir, --key-file and --database-url.")
      ->callback([&command, action] { command.action = action; });
}

CLI::App* add_command(CLI::App& app, KeysCommand& command) {
  using Action = KeysCommand::Action;
  CLI::App* keys =
      app.add_subcommand("keys", "Manage API keys, even while a server runs.")->require_subcommand(1);
  add_options(*keys, command.store);
  CLI::App* create =
      add_action(*keys, command, Action::kCreate, "create", "Make a key, and print it this once.");
  create->add_flag("--replace", command.replace,
                   "End this caller's old key; its scans, usage and limits stay");
  add_action(*keys, command, Action::kList, "list", "Show each key's limits and this month's scans.")
      ->add_flag("--json", command.json, "Print one JSON object a line instead of a table");
  CLI::App* set = add_action(*keys, command, Action::kSet, "set", "Change a key's limits.");
  CLI::App* revoke = add_action(*keys, command, Action::kRevoke, "revoke", "End a key at once.");
  for (CLI::App* action : {create, set, revoke})
    action->add_option("name", command.name, "The key's name")->required();
  for (CLI::App* action : {create, set}) {
    add_limit(*action, "--rate-limit", command.limits.rate_limit, kServersLimit,
              "Scans a minute; 0 is no limit, and default is the server's");
    add_limit(*action, "--monthly-quota", command.limits.monthly_quota, kServersLimit,
              "Scans a month, in UTC; 0 is no limit");
  }
  keys->callback([&command, set] {
    if (*set && !command.limits.rate_limit && !command.limits.monthly_quota)
      throw CLI::RequiredError("--rate-limit or --monthly-quota");
  });
  return keys;
}

CLI::App* add_command(CLI::App& app, StoreCommand& command) {
  using Action = StoreCommand::Action;
  CLI::App* store = app.add_subcommand("store", "Copy the store, or change its key.")->require_subcommand(1);
  add_options(*store, command.store);
  add_action(*store, command, Action::kCopy, "copy", "Copy the data folder's store to --database-url.");
  add_action(*store, command, Action::kRotateKey, "rotate-key", "Reseal the store under a new master key.");
  return store;
}

/// --data-dir may also be given as IDLENS_DATA_DIR, and so on.
CLI::App* with_variables(CLI::App* command) {
  for (CLI::Option* option : command->get_options()) {
    if (option == command->get_help_ptr()) continue;
    std::string name = "IDLENS_" + option->get_single_name();
    for (char& each : name) each = each == '-' ? '_' : static_cast<char>(std::toupper(each));
    option->envname(name);
  }
  return command;
}

/// CLI11 2.4 passes over a variable that fails its check, which would leave the default in force.
void check_ignored_variables(CLI::App& command) {
  for (CLI::Option* option : command.get_options()) {
    const char* value = std::getenv(option->get_envname().c_str());
    if (option->empty() && value != nullptr && *value != '\0') option->add_result(value)->run_callback();
  }
}

/// Last first, as CLI11 takes them. It would read a folder named [2027] as a list, and open the folder 2027.
std::vector<std::string> arguments_of(int argc, char** argv) {
  std::vector<std::string> arguments(std::reverse_iterator(argv + argc), std::reverse_iterator(argv + 1));
  for (std::string& each : arguments) {
    std::error_code ignored;
    if (each.starts_with('[') && each.ends_with(']') && std::filesystem::exists(each, ignored))
      each.insert(0, "./");
  }
  return arguments;
}

}  // namespace

Command parse_command_line(int argc, char** argv) {
  CLI::App app("Turns a photo of an identity document into checked fields.", "idlens");
  app.set_version_flag("--version", IDLENS_VERSION);
  app.require_subcommand(1);
  ServeCommand serve;
  StdioCommand stdio;
  ScanCommand scan;
  ParseCommand parse;
  KeysCommand keys;
  StoreCommand store;
  const CLI::App* serve_chosen = with_variables(add_command(app, serve));
  const CLI::App* stdio_chosen = with_variables(add_command(app, stdio));
  const CLI::App* scan_chosen = add_command(app, scan);
  const CLI::App* parse_chosen = add_command(app, parse);
  const CLI::App* keys_chosen = with_variables(add_command(app, keys));
  with_variables(add_command(app, store));
  try {
    app.parse(arguments_of(argc, argv));
    check_ignored_variables(*app.get_subcommands().front());
  } catch (const CLI::ParseError& error) {
    return Exit{app.exit(error) == 0 ? EXIT_SUCCESS : kUsageError};
  }
  if (*serve_chosen) return serve;
  if (*stdio_chosen) return stdio;
  if (*scan_chosen) return scan;
  if (*parse_chosen) return parse;
  if (*keys_chosen) return keys;
  return store;
}

}  // namespace idlens::server
