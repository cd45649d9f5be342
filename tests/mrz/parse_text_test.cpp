#include <gmock/gmock.h>

#include "tests/mrz/specimens.h"

namespace idlens::mrz::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

const std::string kNameLine = kPassport[0];
const std::string kDataLine = kPassport[1];
const Lines kBritishPassport{"P<GBRKWONG<<YAT<SUM<ELDON<<<<<<<<<<<<<<<<<<<",
                             "7612049582GBN7112030M3010105<<<<<<<<<<<<<<00"};
const Lines kBelgianCard{"IDBEL595381742<6684<<<<<<<<<<<", "9204096F3202171BEL920409884309",
                         "VERSTRAELE<<LOTTE<<<<<<<<<<<<<"};

ParsedText parse(const std::string& text) {
  auto result = parse_text(text, kToday);
  if (const auto* error = std::get_if<TextError>(&result))
    throw std::invalid_argument(error->message + ": " + text);
  return std::get<ParsedText>(std::move(result));
}

std::string error_of(const std::string& text) {
  const auto result = parse_text(text, kToday);
  const auto* error = std::get_if<TextError>(&result);
  return error == nullptr ? "parsed" : std::string(fault_code(error->fault)) + ": " + error->message;
}

std::vector<std::string> corrections_of(const std::string& text) {
  std::vector<std::string> corrections;
  for (const Correction& each : parse(text).corrections) {
    corrections.push_back(std::to_string(each.line) + ':' + std::to_string(each.position) + " '" + each.from +
                          "' '" + each.to + "' " + std::string(each.reason));
  }
  return corrections;
}

std::string with_fillers_as(std::string_view spelling) {
  std::string text;
  for (const char character : joined(kPassport))
    text += character == kFiller ? std::string(spelling) : std::string{character};
  return text;
}

TEST(ParseText, FindsTheZoneInWhatSurroundsIt) {
  const std::vector<std::string> texts{
      "MRZ line 1: " + kNameLine + "\nMRZ line 2: " + kDataLine,
      R"({"first": ")" + kNameLine + R"(", "second": ")" + kDataLine + R"("})",
      "> " + kNameLine + "\r> " + kDataLine + "\r\rSent from my phone on 2027-01-01 at 10:30",
      "<pre>" + kNameLine + "<br/>" + kDataLine + "</pre>",
      "<MRZ_1>" + kNameLine + "</MRZ_1><MRZ_2>" + kDataLine + "</MRZ_2></blockquote>",
      "['" + kNameLine + "', '" + kDataLine + "']",
      kNameLine + " " + kDataLine,
      kNameLine + "|" + kDataLine,
      "7\t" + kNameLine + "\t" + kDataLine + "\t2026-12-30",
      kNameLine.substr(0, 16) + "\t" + kNameLine.substr(16) + "\n" + kDataLine,
      kNameLine.substr(0, 30) + "\t" + kNameLine.substr(30) + "\n" + kDataLine,
      "| MRZ | " + kNameLine.substr(0, 40) + " |\n|MRZ|" + kDataLine + "|",
      kNameLine + "\\r\\n" + kDataLine,
      kNameLine + kDataLine.substr(0, 28) + "\n" + kDataLine.substr(28),
      "Please read the passport that is pasted below for me\n" + joined(kPassport) + joined(kPassport),
  };
  for (const std::string& text : texts) EXPECT_EQ(parse(text).lines, kPassport) << text;
  EXPECT_EQ(parse(kGermanCard[0] + kGermanCard[1] + kGermanCard[2]).lines, kGermanCard);
}

TEST(ParseText, ReadsOtherSpellingsOfTheFiller) {
  for (const std::string_view spelling :
       {"&LT;", "&amp;lt;", "&#60;", "%3C", "\\u003c", "\\<", "‹", "＜", "<\u200B"}) {
    EXPECT_EQ(parse(with_fillers_as(spelling)).lines, kPassport) << spelling;
  }
}

TEST(ParseText, ListsEveryRepair) {
  EXPECT_THAT(corrections_of(
                  "P<P0LWIERZBOCH«marta<<<<<KK<<<<<<<<<<<<\nEW58302710 РOL85O9107F3102064<<<<<<<<<<<<<<02"),
              ElementsAre("1:4 '0' 'O' letter_expected", "1:15 '«' '<<' lookalike_symbol",
                          "1:17 'marta' 'MARTA' lower_case", "1:27 'KK' '<<' stray_in_padding",
                          "1:41 '' '<<<<' padding_length", "2:11 ' ' '' space",
                          "2:11 'Р' 'P' lookalike_symbol", "2:16 'O' '0' digit_expected"));
  EXPECT_THAT(corrections_of(kNameLine + kDataLine), ElementsAre("2:1 '' '' line_break"));
}

TEST(ParseText, KeepsLettersThatMayBelongToTheName) {
  for (const std::string_view ending : {"<K", "<<K", "K", "<<<KIM", "<<<LEE"}) {
    const Lines lines = with(kPassport, 0, 21, ending);
    EXPECT_EQ(parse(joined(lines)).lines, lines) << ending;
  }
  const Lines with_initials = with(kGreenCard, 2, 14, "<<<K<K");
  EXPECT_EQ(parse(joined(with_initials)).lines, with_initials);
}

TEST(ParseText, ClearsRunsOfStrayLettersFromPadding) {
  const std::string text = joined(with(kPassport, 0, 30, "LLLLL<<<<CC"));
  EXPECT_EQ(parse(text).document.value("given_names"), "MARTA");
  EXPECT_THAT(corrections_of(text),
              ElementsAre("1:31 'LLLLL' '<<<<<' stray_in_padding", "1:40 'CC' '<<' stray_in_padding"));
  EXPECT_EQ(parse(joined(with(kPassport, 0, 30, "KLCS<EEEELLLLL"))).lines, kPassport);
  EXPECT_EQ(parse(joined(with(kPassport, 0, 30, "LEE"))).document.value("given_names"), "MARTA LEE");
  EXPECT_EQ(parse(joined(with(kGreenCard, 2, 27, "L<C"))).document.value("parents_initials"), "L C");
}

TEST(ParseText, RestoresTheFillersOfASwissFirstLine) {
  const std::string rest = "\nFACHE407318265002<<870423<<<<<\nPERRENOUX<<AUDE<<<<<<<<<<<<<<<";
  EXPECT_THAT(corrections_of("KQT482F" + rest), ElementsAre("1:8 '' '<<' padding_length"));
  EXPECT_THAT(corrections_of("KQT482F<" + rest), ElementsAre("1:9 '' '<' padding_length"));
  for (const std::string damaged : {"KQT482", "KQ482F<", "KQT482<<", "LICENCE"})
    EXPECT_NE(error_of(damaged + rest), "parsed") << damaged;
}

TEST(ParseText, SaysThatANameWithoutPaddingMayBeCutShort) {
  for (const Lines& lines :
       {Lines{"P<POLWIERZBOCH<<MARTA", kDataLine}, Lines{"P<POLWIERZBOCH<<MARTA<", kDataLine},
        Lines{"P<POLNOWAK", kDataLine}, Lines{kGermanCard[0], kGermanCard[1], "WEISSMUELLER<<HANNE"}}) {
    EXPECT_THAT(error_of(joined(lines)), HasSubstr("the name may be cut short: copy the whole line again"));
  }
  EXPECT_THAT(error_of(joined({kNameLine, kDataLine.substr(0, 24)})), testing::EndsWith("44 expected"));
}

TEST(ParseText, NamesABarThatStandsForACharacter) {
  for (int column = 0; column < 43; ++column) {
    EXPECT_THAT(error_of(joined(with(kPassport, 1, column, "||"))),
                HasSubstr("the character | at line 2, position " + std::to_string(column + 1) + " "));
  }
  for (const int column : {0, 2}) {
    EXPECT_THAT(error_of(joined(with(kGermanCard, 2, column, "|"))), HasSubstr("the character | at line 3"));
  }
}

TEST(ParseText, ALongNumbersCheckDigitMustBeADigit) {
  const std::string text =
      "IDBEL592204817<361O<<<<<<<<<<<\n6612016M2805210BEL661201917386\nDUCHARNOIS<<REMI<<<<<<<<<<<<<<";
  EXPECT_THAT(corrections_of(text), ElementsAre("1:19 'O' '0' digit_expected"));
  EXPECT_TRUE(parse(text).document.checks_pass());
}

TEST(ParseText, ChecksChooseLookalikesAmongDigitsAndStayFailed) {
  const std::vector<std::pair<Lines, Lines>> cases{
      {with(kBritishPassport, 1, 0, "76I2O4958"), kBritishPassport},
      {with(kBritishPassport, 1, 0, "76120495B"), kBritishPassport},
      {with(kBritishPassport, 1, 0, "761Z04958"), kBritishPassport},
      {with(kBritishPassport, 1, 0, "7612049S8"), kBritishPassport},
      {with(kBelgianCard, 0, 15, "66B4"), kBelgianCard},
      {with(kPassport, 1, 3, "B"), kPassport},
  };
  for (const auto& [misread, printed] : cases) {
    const ParsedText parsed = parse(joined(misread));
    EXPECT_EQ(parsed.lines, printed);
    EXPECT_TRUE(parsed.guessed);
    EXPECT_FALSE(parsed.document.checks_pass());
    EXPECT_THAT(corrections_of(joined(misread)), testing::Each(HasSubstr("chosen_by_check")));
  }
}

TEST(ParseText, AWrongDigitLeavesRealLettersAlone) {
  for (const std::string_view number :
       {"EW5840271", "B47120395", "ZS5840271", "NW7RK42B5", "19SB40271", "K5840271Z"}) {
    for (char digit = '0'; digit <= '9'; ++digit) {
      for (char composite = '0'; composite <= '9'; ++composite) {
        const Lines lines = with(with(kPassport, 1, 0, std::string(number) + digit), 1, 43, {&composite, 1});
        EXPECT_EQ(parse(joined(lines)).lines, lines);
      }
    }
  }
}

TEST(ParseText, MendsMiscountedFillers) {
  EXPECT_EQ(parse(kNameLine + "<<K<\n" + kDataLine).lines, kPassport);
  EXPECT_EQ(parse(kNameLine.substr(0, 36) + "\n" + kDataLine).lines, kPassport);
  EXPECT_EQ(parse(kNameLine + "\nEW58302710POL8509107F3102064<<<<<<02").lines, kPassport);
  EXPECT_EQ(parse(kNameLine + "\nEW58302710POL8509107F3102064<<<<<<<<<<<<<<<<02").lines, kPassport);
  EXPECT_EQ(parse("IDD<<L8R2Y47MC5<<<<<<\n" + kGermanCard[1] + "\nWEISSMUELLER<<HANNE<<").lines, kGermanCard);
}

TEST(ParseText, NeverPadsWhatMayBeCutOff) {
  for (const Lines& lines : {kPassport, kVisa}) {
    for (int length = 10; length < 44; ++length) {
      EXPECT_THAT(error_of(joined({lines[0], lines[1].substr(0, length)})),
                  HasSubstr("line 2 has the wrong length: " + std::to_string(length) +
                            " characters found, 44 expected"));
    }
  }
  for (const std::string name_line :
       {"P<POLWIERZBOCH<<", "P<POLWIERZBOCH<<MAR", "P<POLWIERZBOCH MARTA<<<<<<<<<<<<<<<",
        "PASSPORT P<POLWIERZBOCH<<MARTA<<<<<<<<<<<<<<<<<<<<<<<"}) {
    EXPECT_THAT(error_of(joined({name_line, kDataLine})), HasSubstr("line 1 has the wrong length"))
        << name_line;
  }
}

TEST(ParseText, ACheckThatChoseARepairDoesNotPass) {
  const ParsedText parsed = parse(joined(with(kPassport, 1, 5, "O")));
  EXPECT_EQ(parsed.lines, kPassport);
  EXPECT_TRUE(parsed.guessed);
  EXPECT_FALSE(parsed.document.checks_pass());
}

TEST(ParseText, TheIssuerDecidesTheLetterO) {
  const Lines turkish{"P<TURAKSOYDAN<<ELA<<<<<<<<<<<<<<<<<<<<<<<<<<",
                      "U1O2048171TUR8509107F3102064<<<<<<<<<<<<<<00"};
  EXPECT_TRUE(parse(joined(turkish)).document.checks_pass());
  const Lines with_zero = with(with(turkish, 1, 0, kDataLine), 1, 5, "O");
  EXPECT_EQ(parse(joined(with_zero)).lines, with_zero);

  const ParsedText dutch = parse(joined(with(with(kPassport, 0, 2, "NLD"), 1, 5, "O")));
  EXPECT_EQ(dutch.document.value("document_number"), "EW5830271");
  EXPECT_TRUE(dutch.document.checks_pass());
}

TEST(ParseText, ErrorsNameTheCause) {
  EXPECT_THAT(error_of(""), HasSubstr("no_zone"));
  EXPECT_THAT(error_of(joined(with(kPassport, 0, 0, "CRFRA"))), HasSubstr("no_zone"));
  EXPECT_THAT(error_of(joined(Lines(3, "SOLID GOLD IS SOLD ILLS DOZ SOIL BIGS"))), HasSubstr("no_zone"));
  EXPECT_THAT(error_of(kDataLine), HasSubstr("missing_line: a line is missing: one line of 44"));
  EXPECT_THAT(error_of(kDataLine + ",2026-12-30"), HasSubstr("missing_line"));
  EXPECT_THAT(error_of(kGermanCard[0]), HasSubstr("one line of 30 characters found, three needed"));
  EXPECT_THAT(error_of(kGermanCard[0] + "\n" + kGermanCard[1]),
              HasSubstr("two lines of 30 characters found, three needed"));
  EXPECT_THAT(error_of(kGermanCard[1] + "\n" + kGermanCard[2]),
              HasSubstr("two lines of 30 characters found, three needed"));
  EXPECT_THAT(error_of(kNameLine + kDataLine.substr(1)), HasSubstr("line_length: one unbroken line of 87"));
  EXPECT_THAT(error_of(joined(with(kGermanCard, 2, 4, "##"))),
              HasSubstr("the character # at line 3, position 5"));
  EXPECT_THAT(error_of(joined(with(kPassport, 1, 0, "?"))),
              HasSubstr("the character ? at line 2, position 1"));
  EXPECT_THAT(error_of(joined(with(kPassport, 0, 6, "\xFF"))), HasSubstr("not UTF-8 at line 1, position 7"));
  EXPECT_THAT(error_of(joined(with(kPassport, 0, 6, "Ñ"))),
              HasSubstr("a letter or digit outside A-Z and 0-9 at line 1"));
  EXPECT_THAT(error_of(joined(kPassport) + joined(kGermanCard)), HasSubstr("many_zones"));
}

TEST(ParseText, DoesNotTakeTheRestOfANameSplitByPunctuationForTheWhole) {
  for (const std::string_view mark : {",", ":", ";", "| "}) {
    EXPECT_THAT(error_of(joined(with(kGermanCard, 2, 4, std::string(mark)))), HasSubstr("line_length"))
        << mark;
  }
}

TEST(ParseText, DoesNotPadALineThatMayHaveLostHalfItsSeparator) {
  for (const std::string separator : {"<", "< ", " <", "‹"}) {
    EXPECT_THAT(error_of(joined({"P<POLWIERZBOCH" + separator + kNameLine.substr(16), kDataLine})),
                HasSubstr("line 1 has the wrong length"));
  }
  EXPECT_EQ(parse(joined({"P<POLWIERZBOCH<<<", kDataLine})).document.value("surname"), "WIERZBOCH");
}

TEST(ParseText, ASentenceIsNoName) {
  EXPECT_THAT(error_of(joined({kGermanCard[0], kGermanCard[1], "Please read the card for me right now"})),
              HasSubstr("missing_line"));
  EXPECT_THAT(error_of(joined({"Please tell me whose passport has this as its top line", kDataLine})),
              HasSubstr("missing_line"));
}

TEST(ParseText, TakesTextUpToItsLimit) {
  std::string text = joined(kPassport);
  while (text.size() < kMaxTextBytes) text += "<\n";
  EXPECT_EQ(parse(text).lines, kPassport);
  EXPECT_THAT(error_of(text + "<"), HasSubstr("too_long"));
}

}  // namespace
}  // namespace idlens::mrz::test
