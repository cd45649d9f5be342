// Most scanners and phones write a PDF whose every page is one JPEG and nothing else. Drawing such a page
// takes twenty times as long as decoding the JPEG.
#pragma once

#include <vector>

#include "ocr/decode/decode_image.h"
#include "ocr/decode/pdf_resolution.h"

namespace idlens::ocr {

struct ScannedPage {
  PdfPage page;
  Bytes jpeg;       ///< Within the file.
  int orientation;  ///< The page's, as EXIF numbers it.
};

/// Empty unless a viewer would show each page's whole JPEG, and nothing over or beside it. It is also empty
/// for a file that is encrypted, damaged or packed, or whose structure is not small.
std::vector<ScannedPage> find_scanned_pages(Bytes file);

}  // namespace idlens::ocr
