// Secret keys, and sealing with XChaCha20-Poly1305.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace idlens::storage {

/// Each use has a key of its own, derived from the master key. The numbers are part of the format.
enum class KeyPurpose : std::uint8_t { kRecords = 1, kRequestState = 2, kDigests = 3 };

/// Immutable, so any thread may use it. Wiped when it goes.
class Key {
 public:
  static Key random();
  /// Empty unless the text is 64 hexadecimal digits.
  static std::optional<Key> from_hex(std::string_view text);

  Key(const Key&) = default;
  Key& operator=(const Key&) = default;
  ~Key();

  [[nodiscard]] std::string to_hex() const;
  [[nodiscard]] Key derive(KeyPurpose purpose) const;

  /// Keyed BLAKE2b, as 64 hexadecimal digits.
  [[nodiscard]] std::string digest(std::string_view text) const;

  /// A random nonce, the ciphertext and its tag. `context` is authenticated but not included.
  [[nodiscard]] std::string seal(std::string_view plain, std::string_view context) const;
  /// Empty unless the key, the context and every byte are as they were when sealed.
  [[nodiscard]] std::optional<std::string> unseal(std::string_view sealed, std::string_view context) const;

 private:
  Key();

  std::array<unsigned char, 32> bytes_{};
};

/// 128 random bits as 32 hexadecimal digits.
std::string random_id();

std::string hex_of(std::string_view bytes);
std::optional<std::string> bytes_of_hex(std::string_view text);

}  // namespace idlens::storage
