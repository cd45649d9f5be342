// An expected failure, in the one form that every interface reports.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>

namespace idlens::server {

struct Failure {
  enum class Code : std::uint8_t {
    kInvalidRequest,
    kFileUnavailable,
    kTooLarge,
    kUnsupportedFormat,
    kDamagedImage,
    kNotFound,
    kBusy,
    kStoreFault,
    kInternalFault,
  };
  Code code;
  std::string message;  ///< Names the cause for a person. Holds no document data.
};

template <typename Value>
using Outcome = std::variant<Value, Failure>;

constexpr std::string_view code_name(Failure::Code code) {
  switch (code) {
    case Failure::Code::kInvalidRequest:
      return "invalid_request";
    case Failure::Code::kFileUnavailable:
      return "file_unavailable";
    case Failure::Code::kTooLarge:
      return "payload_too_large";
    case Failure::Code::kUnsupportedFormat:
      return "unsupported_media_type";
    case Failure::Code::kDamagedImage:
      return "damaged_image";
    case Failure::Code::kNotFound:
      return "not_found";
    case Failure::Code::kBusy:
      return "busy";
    case Failure::Code::kStoreFault:
      return "store_fault";
    case Failure::Code::kInternalFault:
      break;
  }
  return "internal_error";
}

}  // namespace idlens::server
