#include "mrz/transliteration.h"

#include <gtest/gtest.h>

#include <array>
#include <random>
#include <utility>

namespace idlens::mrz {
namespace {

using Pair = std::pair<const char*, const char*>;

TEST(TransliterationTest, FoldsToCapitalsWithoutMarks) {
  for (const auto& [text, folded] :
       {Pair{"Müller-Weiß", "MULLER-WEISS"}, Pair{"Łącka, Ştefan 2", "LACKA, STEFAN 2"},
        Pair{"Nguyễn Đức", "NGUYEN DUC"}, Pair{"Işık", "ISIK"}, Pair{"Mu\u0308ller", "MULLER"},
        Pair{"Щукина", "SHCHUKINA"}, Pair{"Θεοδώρα", "THEODORA"}, Pair{"O’Néill", "O'NEILL"},
        Pair{"王 Li", "? LI"}, Pair{"\xff", "?"}, Pair{"", ""}}) {
    EXPECT_EQ(fold_to_ascii(text), folded);
  }
}

TEST(TransliterationTest, TellsLatinFromOtherScripts) {
  for (const char* name : {"Nguyễn", "O’Néill-Weiß", "Əliyev"}) EXPECT_TRUE(is_latin(name)) << name;
  for (const char* name : {"Щукина", "Θεοδώρα", "王 Li", "محمد"}) EXPECT_FALSE(is_latin(name)) << name;
}

TEST(TransliterationTest, AcceptsEachSpellingThatIssuersUse) {
  for (const auto& [printed, in_zone] :
       {Pair{"MÜLLER", "MUELLER"}, Pair{"Müller", "MULLER"}, Pair{"MÜLLER", "MUXXLLER"},
        Pair{"Mu\u0308ller", "MUELLER"}, Pair{"CAÑÓN", "CANXXON"}, Pair{"Åsa Søby", "AASA SOEBY"},
        Pair{"Þórður", "THORDUR"}, Pair{"Groß", "GROSS"}, Pair{"Anne-Maëlle, Zoé", "ANNE MAELLE ZOE"},
        Pair{"D'Arcy", "DARCY"}, Pair{"D’Arcy", "D ARCY"}, Pair{"St. Clair", "ST CLAIR"},
        Pair{"Горбачёва Юлия", "GORBACHEVA IULIIA"}, Pair{"Григорій", "HRYHORII"}, Pair{"Мар'яна", "MARIANA"},
        Pair{"Ильин", "ILIN"}, Pair{"Ғани", "GANI"}, Pair{"Παπαδοπούλου", "PAPADOPOULOU"}}) {
    EXPECT_TRUE(name_matches(printed, in_zone, false)) << printed;
  }
}

TEST(TransliterationTest, RefusesAnotherName) {
  for (const auto& [printed, in_zone] :
       {Pair{"MULLER", "MUELLER"}, Pair{"MÖLLER", "MUELLER"}, Pair{"ANNAMARIA", "ANNA MARIA"},
        Pair{"AN NA", "ANNA"}, Pair{"ANNA MARIA", "ANNA"}, Pair{"ANNA", "ANNA MARIA"}, Pair{"ANNA 2", "ANNA"},
        Pair{"王", "WANG"}, Pair{"", "ANNA"}, Pair{"ANNA", ""}}) {
    EXPECT_FALSE(name_matches(printed, in_zone, false)) << printed;
  }
}

TEST(TransliterationTest, ATruncatedZoneMayShortenAnyWord) {
  constexpr const char* kPrinted = "Wilhelmina Jürgen-Theodora";
  for (const char* in_zone : {"WILHELMINA JUERGEN THEO", "W JU T", "WILHELMINA JUX", "WILH"}) {
    EXPECT_TRUE(name_matches(kPrinted, in_zone, true)) << in_zone;
    EXPECT_FALSE(name_matches(kPrinted, in_zone, false)) << in_zone;
  }
  for (const char* in_zone : {"WILHELMINA THEO", "WILMA", "WILHELMINA JUERGEN THEODORA A", ""}) {
    EXPECT_FALSE(name_matches(kPrinted, in_zone, true)) << in_zone;
  }
}

TEST(TransliterationTest, ANameMatchesItsOwnFoldingAndEveryCutOfIt) {
  constexpr std::array kAlphabet{"a", "K", "é", "Ü", "ß", "ø", "Ł", "ñ", "ж", "Щ", "θ", "ı", "ễ"};
  std::mt19937 random(7);
  for (int round = 0; round < 200; ++round) {
    std::string name;
    for (unsigned letter = 0, length = 1 + random() % 20; letter < length; ++letter) {
      if (letter > 0 && random() % 5 == 0) name += ' ';
      name += kAlphabet[random() % kAlphabet.size()];
    }
    const std::string folded = fold_to_ascii(name);
    EXPECT_TRUE(name_matches(name, folded, false)) << name;
    EXPECT_FALSE(name_matches(name, folded + "Q", true)) << name;
    const std::string cut = folded.substr(0, 1 + random() % folded.size());
    EXPECT_TRUE(cut.ends_with(' ') || name_matches(name, cut, true)) << name;
  }
}

}  // namespace
}  // namespace idlens::mrz
