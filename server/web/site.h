// The pages that a person opens, and the uploads behind them.
#pragma once

#include "server/http/route.h"
#include "server/service/uploads.h"

namespace idlens::server::web {

/// An upload's id follows each.
inline constexpr const char* kUploadPath = "/v1/uploads/";
inline constexpr const char* kCapturePath = "/capture/";

/// Uploads, the capture page, and the files that pages load. `uploads` must outlive the routes.
http::Routes upload_routes(Uploads& uploads);

/// The page at /, or for a client that asks for JSON first, what this server is; and the manual.
http::Routes home_routes();

}  // namespace idlens::server::web
