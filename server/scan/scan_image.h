// One image to one result: the step that every interface shares.
#pragma once

#include <chrono>
#include <functional>
#include <string>

#include "server/failure.h"
#include "server/json.h"

namespace idlens::server {

/// Fetches an image file's bytes. It is called only when a worker is free, so that a waiting scan
/// holds no image in memory.
using ImageSource = std::function<Outcome<std::string>()>;

/// Runs on the calling thread, and stores nothing.
Outcome<OrderedJson> scan_image(const ImageSource& source, std::chrono::sys_seconds now);

}  // namespace idlens::server
