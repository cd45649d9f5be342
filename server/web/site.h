// The pages that a person opens.
#pragma once

#include "server/http/route.h"
#include "server/service/uploads.h"

namespace idlens::server::web {

/// An upload's id follows it.
inline constexpr const char* kCapturePath = "/capture/";

/// The capture page, and the files that pages load. `uploads` must outlive the routes.
http::Routes capture_routes(Uploads& uploads);

/// The page at /, or for a client that asks for JSON first, what this server is; and the manual.
http::Routes home_routes();

}  // namespace idlens::server::web
