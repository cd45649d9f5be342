// Poppler is large, and its licence is the GPL, so its programs are run instead of its library.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "ocr/decode/decode_image.h"
#include "ocr/decode/pdf_resolution.h"
#include "ocr/decode/time_allowance.h"

namespace idlens::ocr {

/// Runs the programs on one file, which it borrows. Each function throws a DecodeFailure. For one thread at a
/// time.
class Poppler {
 public:
  /// `for_one_run` is the most of `for_file` that one program may take.
  Poppler(std::string_view file, TimeAllowance::Duration for_file, TimeAllowance::Duration for_one_run)
      : file_(file), time_(for_file), for_one_run_(for_one_run) {}

  std::vector<PdfPage> list_pages();

  /// Pages count from 1.
  DecodedImage draw(int number, const PdfPage& page, Detail detail);

 private:
  struct Output {
    std::string text;
    std::shared_ptr<MemoryLease> lease;
  };

  /// Gives what the program writes about the pages from first to last, which is about `output_bytes`.
  Output run(std::vector<std::string> command, int first, int last, std::int64_t output_bytes);

  std::string_view file_;
  TimeAllowance time_;
  TimeAllowance::Duration for_one_run_;
};

}  // namespace idlens::ocr
