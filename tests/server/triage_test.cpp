#include "server/cli/triage.h"

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "server/cli/batch.h"

namespace idlens::server {
namespace {

using ::testing::HasSubstr;

/// A passport that passed, with these changes.
OrderedJson scan_with(std::initializer_list<std::pair<const char*, const char*>> changes) {
  OrderedJson scan = OrderedJson::parse(R"({
    "file": "a.jpg", "meta": {"status": "recognized", "confidence": "high"}, "retake": null,
    "other_documents": [],
    "document": {"number": "Q47T20918", "expiry_date": "2031-08-09"},
    "holder": {"surname": "VARNELL", "given_names": "", "birth_date": "1981-03-17"},
    "fields": [{"name": "surname", "value": "VARNELL"}], "mrz": {"status": "passed", "reason": null},
    "authenticity": {"checks": [{"result": "pass", "detail": "Every check digit holds."}]}})");
  for (const auto& [place, value] : changes)
    scan[OrderedJson::json_pointer(place)] = OrderedJson::parse(value);
  return scan;
}

TEST(Triage, OnlyAWholeReadingWithNoFindingIsOk) {
  Clerk clerk;
  EXPECT_EQ(clerk.judge(scan_with({})).action, Action::kOk);
  const Triage doubted = clerk.judge(scan_with({{"/holder/surname", "null"}}));
  EXPECT_THAT(doubted.why, HasSubstr("surname"));
  EXPECT_EQ(doubted.in_doubt, "surname: VARNELL");
  EXPECT_THAT(
      clerk.judge(scan_with({{"/authenticity/checks/0", R"({"result": "warn", "detail": "Expired."})"}})).why,
      HasSubstr("Expired."));
  EXPECT_THAT(
      clerk.judge(scan_with({{"/mrz/status", R"("absent")"}, {"/meta/confidence", R"("medium")"}})).why,
      HasSubstr("other side"));
  EXPECT_EQ(clerk.summary(), "1 ok, 3 to check, 0 to retake, 0 skipped.");
}

TEST(Triage, WhateverWasNotReadIsRetakenOrSkippedWithAReason) {
  for (const auto& [place, value, action] : {
           std::tuple("/retake", R"({"message": "The left edge is cut."})", Action::kRetake),
           std::tuple("/meta/status", R"("unreadable")", Action::kRetake),
           std::tuple("/meta/status", R"("no_document_found")", Action::kSkip),
           std::tuple("/meta/status", R"("unsupported_document")", Action::kCheck),
           std::tuple("/error", R"({"code": "damaged_image", "message": "Empty."})", Action::kRetake),
           std::tuple("/error", R"({"code": "cancelled", "message": "Stopped."})", Action::kCheck),
       }) {
    const Triage triage = Clerk().judge(scan_with({{place, value}}));
    EXPECT_EQ(triage.action, action) << value;
    EXPECT_NE(triage.why, "") << value;
  }
}

TEST(Triage, AFileThatCannotBeOpenedIsSkippedOnlyIfItsNameRulesOutADocument) {
  for (const auto& [file, action] :
       {std::pair(R"("notes.txt")", Action::kSkip), std::pair(R"("locked.PDF")", Action::kCheck),
        std::pair(R"("passport.docx")", Action::kCheck), std::pair(R"("a.b/attachment")", Action::kCheck)}) {
    const char* error = R"({"code": "unsupported_media_type", "message": "No image."})";
    EXPECT_EQ(Clerk().judge(scan_with({{"/file", file}, {"/error", error}})).action, action) << file;
  }
}

TEST(Triage, TwoFilesWithOneNumberThatAreNotOneDocumentAreBothToBeChecked) {
  Batch batch;
  batch.add(scan_with({{"/fields/0", R"({"name": "document_number", "value": "Q47T20918"})"}}));
  batch.add(scan_with({{"/file", R"("b.jpg")"},
                       {"/fields/0", R"({"name": "document_number", "value": "Q47-T2 0918"})"},
                       {"/holder/surname", R"("HALVORSEN")"},
                       {"/mrz/status", R"("absent")"},
                       {"/meta/confidence", R"("medium")"}}));
  const std::vector<Batch::Sides> sides = batch.find_sides();
  ASSERT_EQ(sides.size(), 1);
  batch.join(sides.front(), scan_with({{"/other_documents", R"([{"relation": "other_holder"}])"}}));
  EXPECT_THAT(Clerk().judge(batch.at(0)).why, HasSubstr("b.jpg has the same number"));
  EXPECT_THAT(Clerk().judge(batch.at(1)).why, HasSubstr("a.jpg has the same number"));
  EXPECT_EQ(batch.at(1)["holder"]["surname"], "HALVORSEN");
}

TEST(Triage, ALaterFileWithTheSameNumberAndBirthDateNamesTheFirst) {
  Clerk clerk;
  EXPECT_EQ(clerk.judge(scan_with({})).same_document_as, "");
  EXPECT_EQ(clerk.judge(scan_with({{"/file", R"("b.jpg")"}})).same_document_as, "a.jpg");
  EXPECT_EQ(clerk.judge(scan_with({{"/holder/birth_date", R"("1981-03-18")"}})).same_document_as, "");
}

}  // namespace
}  // namespace idlens::server
