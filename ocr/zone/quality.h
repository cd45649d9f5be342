// Why a zone could not be read with confidence, in terms that a person can act on.
#pragma once

#include <vector>

#include "ocr/reading.h"
#include "ocr/zone/arrange_rows.h"
#include "ocr/zone/choose_text.h"

namespace idlens::ocr {

/// For a zone that is in doubt. Empty when the photo is good and the fault lies with the page.
std::vector<QualityIssue> find_quality_issues(const Pyramid& pyramid, const Arrangement& arrangement,
                                              const ChosenText& text);

/// For a picture in which no zone was found.
std::vector<QualityIssue> find_quality_issues(const Pyramid& pyramid);

}  // namespace idlens::ocr
