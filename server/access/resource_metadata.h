// How an OAuth client finds out where to get a token for this server (RFC 9728).
#pragma once

#include <string>

#include "server/access/token_verifier.h"
#include "server/http/route.h"

namespace idlens::server {

/// `site` is the server's URL, with no path.
http::Routes resource_metadata_routes(const std::string& site, const TokenRules& rules);

/// The parameters that point a refused client to the metadata.
std::string oauth_challenge(const std::string& site, const TokenRules& rules);

}  // namespace idlens::server
