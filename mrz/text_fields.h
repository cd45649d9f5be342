// Fields whose value is their own characters: numbers, optional data and names.
#pragma once

#include <string_view>

#include "mrz/document.h"

namespace idlens::mrz {

/// Joins the runs and drops the fillers around them. Each run of fillers inside becomes one space.
Field read_text(std::string_view name, const Spans& spans, const Lines& lines);

/// Adds the one or two fields of a name, with what is odd about it.
void add_name(const FieldSpec& spec, const Lines& lines, Document& document);

}  // namespace idlens::mrz
