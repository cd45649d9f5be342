#include "storage/key.h"

#include <sodium.h>

#include <span>
#include <stdexcept>

namespace idlens::storage {
namespace {

constexpr std::size_t kNonceBytes = crypto_aead_xchacha20poly1305_ietf_NPUBBYTES;
constexpr std::size_t kTagBytes = crypto_aead_xchacha20poly1305_ietf_ABYTES;
constexpr std::string_view kDerivationContext = "idlens.1";
static_assert(kDerivationContext.size() == crypto_kdf_CONTEXTBYTES, "libsodium reads exactly this many");

void start_sodium() {
  if (sodium_init() < 0) throw std::runtime_error("libsodium cannot start");
}

const unsigned char* bytes_of(std::string_view text) {
  return reinterpret_cast<const unsigned char*>(text.data());
}

std::string to_digits(std::span<const unsigned char> bytes) {
  std::string text(2 * bytes.size(), '\0');
  sodium_bin2hex(text.data(), text.size() + 1, bytes.data(), bytes.size());
  return text;
}

bool from_digits(std::string_view text, std::span<unsigned char> bytes) {
  return text.size() == 2 * bytes.size() &&
         sodium_hex2bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, nullptr, nullptr) == 0;
}

}  // namespace

Key::Key() { start_sodium(); }

Key::~Key() { sodium_memzero(bytes_.data(), bytes_.size()); }

Key Key::random() {
  Key key;
  crypto_kdf_keygen(key.bytes_.data());
  return key;
}

std::optional<Key> Key::from_hex(std::string_view text) {
  Key key;
  if (!from_digits(text, key.bytes_)) return std::nullopt;
  return key;
}

std::string Key::to_hex() const { return to_digits(bytes_); }

Key Key::derive(KeyPurpose purpose) const {
  Key key;
  crypto_kdf_derive_from_key(key.bytes_.data(), key.bytes_.size(), static_cast<std::uint64_t>(purpose),
                             kDerivationContext.data(), bytes_.data());
  return key;
}

std::string Key::digest(std::string_view text) const {
  std::array<unsigned char, crypto_generichash_BYTES> hash{};
  crypto_generichash(hash.data(), hash.size(), bytes_of(text), text.size(), bytes_.data(), bytes_.size());
  return to_digits(hash);
}

std::string Key::seal(std::string_view plain, std::string_view context) const {
  std::string sealed(kNonceBytes + plain.size() + kTagBytes, '\0');
  auto* nonce = reinterpret_cast<unsigned char*>(sealed.data());
  randombytes_buf(nonce, kNonceBytes);
  crypto_aead_xchacha20poly1305_ietf_encrypt(nonce + kNonceBytes, nullptr, bytes_of(plain), plain.size(),
                                             bytes_of(context), context.size(), nullptr, nonce,
                                             bytes_.data());
  return sealed;
}

std::optional<std::string> Key::unseal(std::string_view sealed, std::string_view context) const {
  if (sealed.size() < kNonceBytes + kTagBytes) return std::nullopt;
  std::string plain(sealed.size() - kNonceBytes - kTagBytes, '\0');
  const unsigned char* nonce = bytes_of(sealed);
  if (crypto_aead_xchacha20poly1305_ietf_decrypt(
          reinterpret_cast<unsigned char*>(plain.data()), nullptr, nullptr, nonce + kNonceBytes,
          sealed.size() - kNonceBytes, bytes_of(context), context.size(), nonce, bytes_.data()) != 0) {
    return std::nullopt;
  }
  return plain;
}

std::string random_id() {
  start_sodium();
  std::array<unsigned char, 16> bits{};
  randombytes_buf(bits.data(), bits.size());
  return to_digits(bits);
}

std::string hex_of(std::string_view bytes) { return to_digits({bytes_of(bytes), bytes.size()}); }

std::optional<std::string> bytes_of_hex(std::string_view text) {
  std::string bytes(text.size() / 2, '\0');
  if (!from_digits(text, {reinterpret_cast<unsigned char*>(bytes.data()), bytes.size()})) return std::nullopt;
  return bytes;
}

}  // namespace idlens::storage
