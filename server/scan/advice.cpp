#include "server/scan/advice.h"

namespace idlens::server {
namespace {

/// "the left side", "the left and bottom sides".
std::string name_sides(std::span<const ocr::Side> sides) {
  if (sides.empty()) return "part";
  std::string text = "the ";
  for (std::size_t i = 0; i < sides.size(); ++i) {
    if (i > 0) text += i + 1 == sides.size() ? " and " : ", ";
    text += side_name(sides[i]);
  }
  return text + (sides.size() == 1 ? " side" : " sides");
}

}  // namespace

std::string_view side_name(ocr::Side side) {
  switch (side) {
    case ocr::Side::kLeft:
      return "left";
    case ocr::Side::kRight:
      return "right";
    case ocr::Side::kTop:
      return "top";
    case ocr::Side::kBottom:
      break;
  }
  return "bottom";
}

std::string_view issue_code(ocr::QualityIssue issue) {
  switch (issue) {
    case ocr::QualityIssue::kCropped:
      return "cropped";
    case ocr::QualityIssue::kBlur:
      return "blur";
    case ocr::QualityIssue::kGlare:
      return "glare";
    case ocr::QualityIssue::kDark:
      return "dark";
    case ocr::QualityIssue::kTooSmall:
      break;
  }
  return "too_small";
}

std::string name_place(Place place, bool has_back) {
  const std::string image = place.image == Image::kFront ? "Front image" : "Back image";
  if (place.page == 1) return has_back ? image + ": " : "";
  return (has_back ? image + ", page " : "Page ") + std::to_string(place.page) + ": ";
}

std::string advice_for(ocr::QualityIssue issue, std::span<const ocr::Side> cut_sides) {
  switch (issue) {
    case ocr::QualityIssue::kCropped:
      return "The photo cuts off " + name_sides(cut_sides) +
             " of the document. Move the camera back until all four corners are in the frame.";
    case ocr::QualityIssue::kBlur:
      return "The photo is blurred. Lay the document flat, tap the screen to focus on it, and hold the "
             "camera still.";
    case ocr::QualityIssue::kGlare:
      return "A reflection hides some of the text. Turn off the flash, and tilt the document or move away "
             "from the lamp.";
    case ocr::QualityIssue::kDark:
      return "The photo is too dark. Move near a window or turn on a light, and keep your shadow off the "
             "document.";
    case ocr::QualityIssue::kTooSmall:
      break;
  }
  return "The text is too small to read. Move closer until the document fills the frame, and send the photo "
         "at full size.";
}

}  // namespace idlens::server
