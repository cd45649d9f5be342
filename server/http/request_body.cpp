#include "server/http/request_body.h"

#include <malloc.h>

#include <algorithm>
#include <charconv>

#include "server/http/request_head.h"

namespace idlens::server::http {
namespace {

/// A chunk's size with its extensions.
constexpr std::size_t kLongestChunkLine = 1024;
/// The lines around the chunks may add this part of the limit: enough for a full body in chunks of 256 bytes.
constexpr std::size_t kFramingShare = 32;
constexpr std::size_t kSmallestStep = std::size_t{4} << 10;
constexpr std::size_t kLargestStep = std::size_t{256} << 10;
/// Few copies, yet a client that only declares a large body is given no address space for it.
constexpr std::size_t kCapacityGrowth = 8;
/// A larger body and its copies get fresh pages, so those that smaller ones left free are given back first.
constexpr std::size_t kLargestReusingBody = std::size_t{16} << 20;

Refusal busy() {
  return {503, "service_unavailable", "The server is busy: too many large requests are under way."};
}

Refusal bad_chunks() { return malformed("The body's chunks are not well formed."); }

class BodyReader {
 public:
  BodyReader(MeteredStream& stream, std::size_t most_bytes, const Limits& limits, ByteBudget::Share& share)
      : stream_(stream), most_bytes_(most_bytes), limits_(limits), share_(share) {}

  std::optional<Refusal> read_bytes(std::size_t count) {
    if (count > most_bytes_ - filled_) return body_too_large(most_bytes_);
    for (const std::size_t end = filled_ + count; filled_ < end;) {
      if (filled_ == text_.size() && !grow()) return busy();
      const std::size_t read = stream_.read(text_.data() + filled_, std::min(end, text_.size()) - filled_);
      if (read == 0) return cut_short();
      filled_ += read;
    }
    return std::nullopt;
  }

  std::optional<Refusal> read_chunks() {
    for (std::string line;;) {
      if (auto refusal = read_line(kLongestChunkLine, line)) return refusal;
      std::size_t size = 0;
      const auto [end, error] = std::from_chars(line.data(), line.data() + line.size(), size, 16);
      if (error == std::errc::result_out_of_range) return body_too_large(most_bytes_);
      const std::size_t extension = line.find_first_not_of(" \t", end - line.data());
      const bool ends_well = *end == '\0' || (extension != std::string::npos && line[extension] == ';');
      if (error != std::errc() || !ends_well) return bad_chunks();
      if (size == 0) return skip_trailers();
      if (auto refusal = read_bytes(size)) return refusal;
      if (auto refusal = read_line(kLongestChunkLine, line)) return refusal;
      if (!line.empty()) return bad_chunks();
    }
  }

  std::string text() && {
    text_.resize(filled_);
    return std::move(text_);
  }

 private:
  /// By little more than has arrived, so that a client holds no memory that it has not filled.
  bool grow() {
    const std::size_t wanted =
        filled_ == 0 ? kFreeBytes : std::clamp(filled_ / 4, kSmallestStep, kLargestStep);
    const std::size_t size = std::min(filled_ + wanted, most_bytes_);
    const auto start = std::chrono::steady_clock::now();
    if (filled_ > 0 && !share_.take(size - filled_, most_bytes_ - filled_, limits_.queue_time)) return false;
    stream_.deadline().postpone(std::chrono::steady_clock::now() - start);
    // Counted down from the whole, so that the last copy is a small one.
    std::size_t capacity = most_bytes_;
    while (capacity / kCapacityGrowth >= size) capacity /= kCapacityGrowth;
    text_.reserve(capacity);
    text_.resize(size);
    return true;
  }

  std::optional<Refusal> read_line(std::size_t longest, std::string& line) {
    auto read = stream_.read_line(longest);
    if (const auto* fault = std::get_if<LineFault>(&read))
      return *fault == LineFault::kMalformed ? bad_chunks() : cut_short(*fault == LineFault::kTooLong);
    line = std::get<std::string>(std::move(read));
    return std::nullopt;
  }

  std::optional<Refusal> skip_trailers() {
    stream_.allow(limits_.header_bytes, stream_.deadline());
    for (std::string line;;) {
      if (auto refusal = read_line(limits_.header_bytes, line)) return refusal;
      if (line.empty()) return std::nullopt;
      if (!parse_field(line)) return bad_chunks();
    }
  }

  [[nodiscard]] Refusal cut_short(bool is_line_too_long = false) const {
    if (is_line_too_long || stream_.allowance() == 0)
      return {413, "payload_too_large",
              "The body's chunks are too many, or their extensions or trailers too long."};
    return share_.is_dropped() ? busy() : too_slow();
  }

  MeteredStream& stream_;
  std::size_t most_bytes_;
  const Limits& limits_;
  ByteBudget::Share& share_;
  std::string text_;
  std::size_t filled_ = 0;
};

}  // namespace

Refusal body_too_large(std::size_t most_bytes) {
  return {413, "payload_too_large",
          "The body is too large: the limit is " + std::to_string(most_bytes >> 20) + " MiB."};
}

std::variant<std::string, Refusal> read_body(MeteredStream& stream, std::optional<std::size_t> length,
                                             std::size_t most_bytes, const Limits& limits,
                                             ByteBudget::Share& share) {
  stream.allow(length.value_or(most_bytes + most_bytes / kFramingShare), Deadline(limits.pace));
  BodyReader reader(stream, length.value_or(most_bytes), limits, share);
  if (auto refusal = length ? reader.read_bytes(*length) : reader.read_chunks()) return *std::move(refusal);
  share.mark_arrived();
  std::string text = std::move(reader).text();
  if (text.size() > kLargestReusingBody) ::malloc_trim(0);
  return text;
}

}  // namespace idlens::server::http
