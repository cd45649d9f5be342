// The layouts as data. ICAO's follow Doc 9303 parts 4 to 7; the national ones follow specimens.
#include "mrz/layout.h"

namespace idlens::mrz {
namespace {

using enum CharClass;

/// Counts from 1 and includes both ends, as the standards do, so that the tables compare with them.
constexpr Span at(int line, int first, int last) { return {line - 1, first - 1, last - first + 1}; }
constexpr Span at(int line, int position) { return at(line, position, position); }

constexpr FieldSpec text(std::string_view name, Span span, CharClass char_class = kAlphanumeric) {
  return {name, Meaning::kText, char_class, {span}};
}
constexpr FieldSpec only(CharClass char_class, Span span) {
  return {"", Meaning::kNothing, char_class, {span}};
}
constexpr FieldSpec code(CharClass char_class, int line = 1) {
  return {"document_code", Meaning::kDocumentCode, char_class, {at(line, 1, 2)}};
}
constexpr FieldSpec issuer(int line = 1) {
  return {"issuing_state", Meaning::kState, kLetter, {at(line, 3, 5)}};
}
constexpr FieldSpec nationality(Span span) { return {"nationality", Meaning::kState, kLetter, {span}}; }
constexpr FieldSpec number(Spans spans, CharClass char_class = kAlphanumeric) {
  return {"document_number", Meaning::kDocumentNumber, char_class, spans};
}
constexpr FieldSpec birth(Span span) { return {"birth_date", Meaning::kPastDate, kDigit, {span}}; }
constexpr FieldSpec issue(Span span) { return {"issue_date", Meaning::kPastDate, kDigit, {span}}; }
constexpr FieldSpec expiry(Span span) { return {"expiry_date", Meaning::kExpiryDate, kDigit, {span}}; }
constexpr FieldSpec sex(Span span) { return {"sex", Meaning::kSex, kSex, {span}}; }
constexpr FieldSpec full_name(Span span, CharClass char_class = kLetter) {
  return {"name", Meaning::kFullName, char_class, {span}};
}
constexpr FieldSpec name_part(std::string_view name, Span span) {
  return {name, Meaning::kNamePart, kLetter, {span}};
}

/// A check whose digit follows the run that it covers.
constexpr CheckSpec check(std::string_view name, Span span, bool filler_when_blank = false) {
  return {name, {span.line, span.end(), 1}, {span}, filler_when_blank};
}
constexpr CheckSpec composite(Span digit, Spans covers) { return {"composite", digit, covers}; }

constexpr std::array kTd1Fields{
    code(kAlphanumeric),
    only(kLetter, at(1, 1)),
    issuer(),
    number({at(1, 6, 14)}),
    text("optional_data", at(1, 16, 30)),
    birth(at(2, 1, 6)),
    sex(at(2, 8)),
    expiry(at(2, 9, 14)),
    nationality(at(2, 16, 18)),
    text("optional_data_2", at(2, 19, 29)),
    full_name(at(3, 1, 30)),
};
constexpr std::array kTd1Checks{
    check("document_number", at(1, 6, 14)),
    check("birth_date", at(2, 1, 6)),
    check("expiry_date", at(2, 9, 14)),
    composite(at(2, 30), {at(1, 6, 30), at(2, 1, 7), at(2, 9, 15), at(2, 19, 29)}),
};

// The two-line layouts differ only in their width and in what follows position 28 of line 2.
constexpr auto two_line_fields(int width, std::string_view optional_name, int optional_last) {
  return std::array{
      code(kLetter),
      issuer(),
      full_name(at(1, 6, width)),
      number({at(2, 1, 9)}),
      nationality(at(2, 11, 13)),
      birth(at(2, 14, 19)),
      sex(at(2, 21)),
      expiry(at(2, 22, 27)),
      text(optional_name, at(2, 29, optional_last)),
  };
}
constexpr CheckSpec two_line_composite(int width) {
  return composite(at(2, width), {at(2, 1, 10), at(2, 14, 20), at(2, 22, width - 1)});
}
constexpr CheckSpec kNumberCheck = check("document_number", at(2, 1, 9));
constexpr CheckSpec kBirthCheck = check("birth_date", at(2, 14, 19));
constexpr CheckSpec kExpiryCheck = check("expiry_date", at(2, 22, 27));

constexpr auto kTd2Fields = two_line_fields(36, "optional_data", 35);
constexpr auto kTd3Fields = two_line_fields(44, "personal_number", 42);
constexpr auto kVisaAFields = two_line_fields(44, "optional_data", 44);
constexpr auto kVisaBFields = two_line_fields(36, "optional_data", 36);
constexpr auto kSlovakFields = two_line_fields(34, "optional_data", 34);
constexpr std::array kChecksWithoutComposite{kNumberCheck, kBirthCheck, kExpiryCheck};
constexpr std::array kTd2Checks{kNumberCheck, kBirthCheck, kExpiryCheck, two_line_composite(36)};
constexpr std::array kTd3Checks{kNumberCheck, kBirthCheck, kExpiryCheck,
                                check("personal_number", at(2, 29, 42), true), two_line_composite(44)};

constexpr std::array kRussianFields{
    code(kLetter),
    issuer(),
    full_name(at(1, 6, 44), kAlphanumeric),
    number({at(2, 1, 3), at(2, 29), at(2, 4, 9)}, kDigit),
    nationality(at(2, 11, 13)),
    birth(at(2, 14, 19)),
    sex(at(2, 21)),
    only(kFillerOnly, at(2, 22, 28)),
    issue(at(2, 30, 35)),
    text("authority_code", at(2, 36, 41), kDigit),
    only(kFillerOnly, at(2, 42)),
};
constexpr std::array kRussianChecks{kNumberCheck, kBirthCheck, check("optional_data", at(2, 29, 42)),
                                    two_line_composite(44)};

constexpr std::array kFrenchIdFields{
    code(kLetter),
    issuer(),
    name_part("surname", at(1, 6, 30)),
    text("authority_code", at(1, 31, 36)),
    number({at(2, 1, 12)}),
    issue(at(2, 1, 4)),
    only(kDigit, at(2, 8, 12)),
    name_part("given_names", at(2, 14, 27)),
    birth(at(2, 28, 33)),
    sex(at(2, 35)),
};
constexpr std::array kFrenchIdChecks{check("document_number", at(2, 1, 12)),
                                     check("birth_date", at(2, 28, 33)),
                                     composite(at(2, 36), {at(1, 1, 36), at(2, 1, 35)})};

constexpr std::array kSwissFields{
    text("serial_number", at(1, 1, 6)),
    only(kDigit, at(1, 4, 6)),
    text("language", at(1, 7), kLetter),
    only(kFillerOnly, at(1, 8, 9)),
    code(kLetter, 2),
    issuer(2),
    number({at(2, 6, 17)}, kDigit),
    text("personal_number", at(2, 6, 14), kDigit),
    only(kFillerOnly, at(2, 18, 19)),
    birth(at(2, 20, 25)),
    only(kFillerOnly, at(2, 26, 30)),
    full_name(at(3, 1, 30)),
};

// One-line licences (ISO 18013) share their first five characters and their last.
constexpr CheckSpec kOneLineComposite = composite(at(1, 30), {at(1, 1, 29)});
constexpr std::array kOneLineChecks{kOneLineComposite};
constexpr std::array kOneLineFields{code(kDigit), only(kLetter, at(1, 1)), issuer(),
                                    text("optional_data", at(1, 6, 29))};
constexpr std::array kFrenchLicenceFields{
    code(kDigit),           only(kLetter, at(1, 1)), issuer(),
    number({at(1, 6, 14)}), expiry(at(1, 16, 21)),   name_part("surname", at(1, 22, 29)),
};
constexpr std::array kFrenchLicenceChecks{check("document_number", at(1, 1, 14)), kOneLineComposite};
constexpr std::array kDutchLicenceFields{
    code(kDigit),
    only(kLetter, at(1, 1)),
    issuer(),
    text("version", at(1, 6)),
    number({at(1, 7, 16)}, kDigit),
    text("optional_data", at(1, 17, 29)),
};

constexpr std::array k3x30{30, 30, 30};
constexpr std::array k2x34{34, 34};
constexpr std::array k2x36{36, 36};
constexpr std::array k2x44{44, 44};
constexpr std::array k1x30{30};
constexpr std::array kSwissWidths{9, 30, 30};

/// Where fields overlap, the later one gives the class.
constexpr Layout with_classes(Layout layout) {
  for (const FieldSpec& field : layout.fields) {
    for (const Span& span : field.spans) {
      for (int column = span.start; column < span.end(); ++column) {
        layout.classes.at(span.line).at(column) = field.char_class;
      }
    }
  }
  for (const CheckSpec& spec : layout.checks)
    layout.classes.at(spec.digit.line).at(spec.digit.start) = kDigit;
  return layout;
}

constexpr std::string_view kLicence = "driver_license";

constexpr std::array kLayouts{
    with_classes({"TD3", k2x44, {{"PNRUS"}}, "passport", kRussianFields, kRussianChecks}),
    with_classes({"TD3", k2x44, {{"P"}}, "passport", kTd3Fields, kTd3Checks}),
    with_classes({"MRV-A", k2x44, {{"V"}}, "visa", kVisaAFields, kChecksWithoutComposite}),
    with_classes({"TD1", k3x30, {{"@"}}, "", kTd1Fields, kTd1Checks, at(1, 16, 30)}),
    with_classes({"FR-ID", k2x36, {{"IDFRA"}}, "id_card", kFrenchIdFields, kFrenchIdChecks}),
    with_classes({"MRV-B", k2x36, {{"V"}}, "visa", kVisaBFields, kChecksWithoutComposite}),
    with_classes({"TD2", k2x36, {{"@"}}, "", kTd2Fields, kTd2Checks, at(2, 29, 35)}),
    with_classes({"TD2", k2x34, {{"I@SVK", "I<SVK"}}, "id_card", kSlovakFields, kChecksWithoutComposite}),
    with_classes({"CH-DL", kSwissWidths, {{"FACHE", "FALIE"}, 1}, kLicence, kSwissFields, {}}),
    with_classes({"FR-DL", k1x30, {{"D1FRA"}}, kLicence, kFrenchLicenceFields, kFrenchLicenceChecks}),
    with_classes({"NL-DL", k1x30, {{"D1NLD"}}, kLicence, kDutchLicenceFields, kOneLineChecks}),
    // "D<" alone would take in the name line of an ID card, such as D<ANGELO.
    with_classes({"ISO-DL", k1x30, {{"D1@@@", "D<EST"}}, kLicence, kOneLineFields, kOneLineChecks}),
};

}  // namespace

std::span<const Layout> layouts() { return kLayouts; }

}  // namespace idlens::mrz
