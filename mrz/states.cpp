#include "mrz/states.h"

#include <algorithm>
#include <array>
#include <cstdint>

namespace idlens::mrz {
namespace {

struct State {
  std::string_view code;
  std::string_view name;
};

/// Three characters as one number, which a search compares in one step.
constexpr std::uint32_t packed(std::string_view code) {
  std::uint32_t number = 0;
  for (const char character : code) number = number << 8U | static_cast<unsigned char>(character);
  return number;
}

constexpr auto key_of(const State& state) { return packed(state.code); }

constexpr auto kStates = [] {
  auto states = std::to_array<State>({
#include "iso_states.inc"
      // ICAO Doc 9303 part 3, section 5.
      {"ANT", "Netherlands Antilles"},
      {"EUE", "European Union"},
      {"GBD", "British Overseas Territories Citizen"},
      {"GBN", "British National (Overseas)"},
      {"GBO", "British Overseas Citizen"},
      {"GBP", "British Protected Person"},
      {"GBS", "British Subject"},
      {"NTZ", "Neutral Zone"},
      {"RKS", "Kosovo"},
      {"UNA", "United Nations specialized agency"},
      {"UNK", "Kosovo resident (UNMIK)"},
      {"UNO", "United Nations"},
      {"UTO", "Utopia (specimen)"},
      {"XBA", "African Development Bank"},
      {"XCC", "Caribbean Community"},
      {"XCE", "Council of Europe"},
      {"XCO", "Common Market for Eastern and Southern Africa"},
      {"XDC", "Southern African Development Community"},
      {"XEC", "Economic Community of West African States"},
      {"XES", "Organisation of Eastern Caribbean States"},
      {"XIM", "African Export-Import Bank"},
      {"XMP", "Parliamentary Assembly of the Mediterranean"},
      {"XOM", "Sovereign Military Order of Malta"},
      {"XPO", "Interpol"},
      {"XXA", "Stateless person"},
      {"XXB", "Refugee (1951 Convention)"},
      {"XXC", "Refugee (other)"},
      {"XXX", "Unspecified nationality"},
      // In use, though not ICAO's.
      {"XCT", "Northern Cyprus"},
      {"XXK", "Kosovo"},
  });
  std::ranges::sort(states, {}, key_of);
  return states;
}();

constexpr auto kKeys = [] {
  std::array<std::uint32_t, kStates.size()> keys{};
  std::ranges::transform(kStates, keys.begin(), key_of);
  return keys;
}();

}  // namespace

std::string_view canonical_state(std::string_view code) { return code == "D" ? "DEU" : code; }

std::optional<std::string_view> state_name(std::string_view code) {
  code = canonical_state(code);
  const auto* const key = std::ranges::lower_bound(kKeys, packed(code));
  if (key == kKeys.end()) return std::nullopt;
  const State& state = kStates[key - kKeys.begin()];
  return state.code == code ? std::optional(state.name) : std::nullopt;
}

}  // namespace idlens::mrz
