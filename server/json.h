#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

namespace idlens::server {

/// What we receive. Its keys are sorted, so equal values have equal digests.
using Json = nlohmann::json;
/// What we send. Its keys keep the order that a person reads them in.
using OrderedJson = nlohmann::ordered_json;

/// On one line. Invalid UTF-8, which a file name may hold, becomes U+FFFD rather than an exception.
std::string to_text(const OrderedJson& value);

/// An object's member, or null when there is no such member or no object.
const Json& member(const Json& object, const char* key);

}  // namespace idlens::server
