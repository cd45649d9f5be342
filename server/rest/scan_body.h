// The three forms of POST /v1/scans: JSON, a multipart form, and the file by itself.
#pragma once

#include <nlohmann/json.hpp>
#include <vector>

#include "server/http/route.h"
#include "server/object_schema.h"
#include "server/service/scan_order.h"

namespace idlens::server::rest {

inline constexpr const char* kFormType = "multipart/form-data";
inline constexpr std::array kFileTypes{"image/*", "application/pdf", "application/octet-stream"};

/// The schema of each parameter of a query or a form, by name: the service's options, as REST has them.
OrderedJson parameter_schemas(OrderedJson scan_options);
OrderedJson json_body_schema(const OrderedJson& scan_options);

/// A query's parameters, each of the type that its schema gives where its text can be read as that.
Json typed_parameters(const std::multimap<std::string, std::string>& query, const OrderedJson& schemas);

struct ScanBody {
  std::vector<ImageInput> images;  ///< They point into the request's body, or into `parsed`.
  Json options;
  Json parsed{};
};

/// Immutable, so any thread may use it.
class ScanBodyReader {
 public:
  explicit ScanBodyReader(const OrderedJson& scan_options);

  /// The options fit the service's schemas.
  [[nodiscard]] Outcome<ScanBody> read(http::Request& request) const;

 private:
  [[nodiscard]] std::optional<Failure> add_json(std::string text, ScanBody& body) const;
  [[nodiscard]] std::optional<Failure> add_form(std::string_view type, std::string_view text,
                                                ScanBody& body) const;

  OrderedJson parameters_;
  ObjectSchema options_;
  ObjectSchema json_body_;
};

}  // namespace idlens::server::rest
