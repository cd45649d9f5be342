#include "mrz/aamva_issuers.h"

namespace idlens::mrz {
namespace {

// Each entry is a number and its jurisdiction.
constexpr std::string_view kUnitedStates =
    "604427AS 604430MP 604431PR 636000VA 636001NY 636002MA 636003MD 636004NC 636005SC 636006CT 636007LA "
    "636008MT 636009NM 636010FL 636011DE 636014CA 636015TX 636018IA 636019GU 636020CO 636021AR 636022KS "
    "636023OH 636024VT 636025PA 636026AZ 636029OR 636030MO 636031WI 636032MI 636033AL 636034ND 636035IL "
    "636036NJ 636037IN 636038MN 636039NH 636040UT 636041ME 636042SD 636043DC 636045WA 636046KY 636047HI "
    "636049NV 636050ID 636051MS 636052RI 636053TN 636054NE 636055GA 636058OK 636059AK 636060WY 636061WV "
    "636062VI";
constexpr std::string_view kCanada =
    "604426PE 604428QC 604429YT 604432AB 604433NU 604434NT 636012ON 636013NS 636016NL 636017NB 636028BC "
    "636044SK 636048MB";
constexpr std::size_t kNumberLength = 6;
constexpr std::size_t kEntryLength = 9;

}  // namespace

std::optional<AamvaIssuer> find_aamva_issuer(std::string_view number) {
  for (const auto& [entries, country] : {std::pair(kUnitedStates, "USA"), std::pair(kCanada, "CAN")}) {
    for (std::size_t at = 0; at < entries.size(); at += kEntryLength) {
      if (entries.substr(at, kNumberLength) == number)
        return AamvaIssuer{entries.substr(at + kNumberLength, 2), country};
    }
  }
  return std::nullopt;
}

}  // namespace idlens::mrz
