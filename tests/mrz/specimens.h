// Zones of fictitious people, shared by the tests.
#pragma once

#include <chrono>
#include <stdexcept>
#include <string>

#include "mrz/check_digit.h"
#include "mrz/document.h"
#include "mrz/parse_text.h"

namespace idlens::mrz::test {

inline constexpr std::chrono::year_month_day kToday = std::chrono::year(2027) / 1 / 1;

inline const Lines kPassport{"P<POLWIERZBOCH<<MARTA<<<<<<<<<<<<<<<<<<<<<<<",
                             "EW58302710POL8509107F3102064<<<<<<<<<<<<<<02"};
inline const Lines kGermanCard{"IDD<<L8R2Y47MC5<<<<<<<<<<<<<<<", "7308222<3310300D<<2108<<<<<<<1",
                               "WEISSMUELLER<<HANNE<<<<<<<<<<<"};
inline const Lines kVisa{"VNUSAOKONDARE<<BISI<<<<<<<<<<<<<<<<<<<<<<<<<",
                         "B507182947NGA9003299F3001075<<<<<<<<<<<<<<<<"};
inline const Lines kRussianPassport{"PNRUS4EL3UKOVA<<7LI8<IL9INI3NA<<<<<<<<<<<<<<",
                                    "4517302648RUS9205141F<<<<<<<9190620770093<36"};
inline const Lines kGreenCard{"C1USA2194073585MSC2390417265<<", "8311298M3407080MEX<<<<<<<<<<<9",
                              "ARRUZABAL<<TEO<<<<<<<<<<<<<<<<"};

/// The lines with some characters written over, at a zero-based place.
inline Lines with(Lines lines, int line, int column, std::string_view text) {
  lines[line].replace(column, text.size(), text);
  return lines;
}

/// The lines with every check digit made right.
inline Lines signed_again(Lines lines) {
  for (const CheckSpec& check : identify_layout(lines)->checks) {
    std::string covered;
    for (const Span& span : check.covers) covered += text_at(lines, span);
    lines[check.digit.line][check.digit.start] = check_digit(covered);
  }
  return lines;
}

inline std::string joined(const Lines& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

inline Document read(const Lines& lines) {
  const Layout* layout = identify_layout(lines);
  if (layout == nullptr) throw std::invalid_argument("no layout fits " + joined(lines));
  return interpret(*layout, lines, kToday);
}

}  // namespace idlens::mrz::test
