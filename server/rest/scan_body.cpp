#include "server/rest/scan_body.h"

#include "server/http/routing.h"
#include "server/json_parser.h"
#include "server/rest/multipart.h"
#include "server/schema.h"

namespace idlens::server::rest {
namespace {

using namespace schema;

constexpr std::array kImageNames{"image", "back_image"};
constexpr std::size_t kMaxFieldBytes = 4096;

Failure invalid(std::string message) { return {Failure::Code::kValidationFailed, std::move(message)}; }

/// Text that is not of the type stays text, which the schema then refuses by name.
Json typed(const std::string& name, const std::string& text, const OrderedJson& schemas) {
  if (!schemas.contains(name) || schemas[name]["type"] == "string") return text;
  Outcome<Json> value = parse_json(text);
  return std::holds_alternative<Json>(value) ? std::get<Json>(std::move(value)) : Json(text);
}

/// Null asks for the default. What is given twice becomes a list, which no schema allows.
void add_option(Json& options, const std::string& name, const Json& value) {
  if (!value.is_null()) options[name] = options.contains(name) ? Json::array() : value;
}

void add_options(Json& options, const Json& more) {
  for (const auto& [name, value] : more.items()) add_option(options, name, value);
}

}  // namespace

OrderedJson parameter_schemas(OrderedJson scan_options) {
  scan_options["return_portrait"]["default"] = true;
  scan_options["date_format"] = one_of({"iso"});
  return scan_options;
}

OrderedJson json_body_schema(const OrderedJson& scan_options) {
  OrderedJson options = parameter_schemas(scan_options);
  for (const char* name : {"expect_country", "retain_hours", "reference"})
    options[name] = or_null(options[name]);
  const OrderedJson reference = options["reference"];
  options.erase("reference");
  const OrderedJson image{{"type", "string"}, {"description", "The file as base64, or as a data: URL"}};
  return closed({{"image", image},
                 {"back_image", or_null(image)},
                 {"reference", reference},
                 {"options", or_null(closed(options))}},
                {"image"});
}

Json typed_parameters(const std::multimap<std::string, std::string>& query, const OrderedJson& schemas) {
  Json parameters = Json::object();
  for (const auto& [name, text] : query) add_option(parameters, name, typed(name, text, schemas));
  return parameters;
}

ScanBodyReader::ScanBodyReader(const OrderedJson& scan_options)
    : parameters_(parameter_schemas(scan_options)), options_(closed(parameters_)), json_body_([&] {
        // The options are checked with those of the query, where a fault is told by its own name.
        OrderedJson outline = json_body_schema(scan_options);
        outline["properties"]["options"] = or_null(of_type("object"));
        return outline;
      }()) {}

Outcome<ScanBody> ScanBodyReader::read(http::Request& request) const {
  ScanBody body{.options = typed_parameters(request.query, parameters_)};
  const std::string type = request.header("Content-Type").value_or("");
  std::optional<Failure> failure;
  if (http::is_of_type(type, http::kJsonType)) {
    failure = add_json(std::move(request.body), body);
  } else if (http::is_of_type(type, kFormType)) {
    failure = add_form(type, request.body, body);
  } else {
    body.images.push_back({ImageInput::Way::kBytes, request.body, "The body"});
  }
  if (failure) return *failure;
  for (const auto& parameter : parameters_.items()) {
    if (member(body.options, parameter.key().c_str()).is_array())
      return invalid(parameter.key() + " must be given once, and not as a list.");
  }
  if (const auto fault = options_.find_fault(body.options)) return invalid(*fault);
  body.options.emplace("return_portrait", true);
  return body;
}

std::optional<Failure> ScanBodyReader::add_json(std::string text, ScanBody& body) const {
  Outcome<Json> parsed = parse_json(std::move(text));
  if (const auto* failure = std::get_if<Failure>(&parsed)) return *failure;
  body.parsed = std::get<Json>(std::move(parsed));
  if (const auto fault = json_body_.find_fault(body.parsed)) return invalid(*fault);
  add_options(body.options, member(body.parsed, "options"));
  add_option(body.options, "reference", member(body.parsed, "reference"));
  for (const char* name : kImageNames) {
    const Json& image = member(body.parsed, name);
    if (image.is_string())
      body.images.push_back({ImageInput::Way::kBase64, image.get_ref<const std::string&>(), name});
  }
  return std::nullopt;
}

std::optional<Failure> ScanBodyReader::add_form(std::string_view type, std::string_view text,
                                                ScanBody& body) const {
  Outcome<std::vector<FormPart>> split = split_form(type, text);
  if (const auto* failure = std::get_if<Failure>(&split)) return *failure;
  auto& parts = std::get<std::vector<FormPart>>(split);
  for (const char* name : kImageNames) {
    const auto is_named = [&](const FormPart& part) { return part.name == name; };
    const auto part = std::ranges::find_if(parts, is_named);
    // A browser sends a file field that was left blank as an empty part.
    const bool is_front = name == kImageNames.front();
    if (part != parts.end() && (is_front || !part->content.empty()))
      body.images.push_back({ImageInput::Way::kBytes, part->content, name});
    if (std::erase_if(parts, is_named) > 1 || body.images.empty())
      return invalid("The form needs one file named image, and may have one named back_image.");
  }
  for (const auto& [name, content] : parts) {
    const std::string value(content.substr(0, kMaxFieldBytes));
    if (name == "options") {
      const Outcome<Json> options = parse_json(value);
      const Json* object = std::get_if<Json>(&options);
      if (object == nullptr || !object->is_object())
        return invalid("The form's options must be a JSON object.");
      add_options(body.options, *object);
    } else if (!value.empty()) {
      add_option(body.options, std::string(name), typed(std::string(name), value, parameters_));
    }
  }
  return std::nullopt;
}

}  // namespace idlens::server::rest
