#include "server/http/loopback.h"

#include <gtest/gtest.h>

namespace idlens::server::http {
namespace {

TEST(LoopbackTest, KnowsThisMachineByNameOrAddress) {
  for (const std::string host :
       {"localhost", "LocalHost:8377", "127.0.0.1", "127.9.9.9:1", "[::1]", "[::1]:80"}) {
    EXPECT_TRUE(is_loopback_host(host)) << host;
    EXPECT_TRUE(is_loopback_origin("http://" + host)) << host;
  }
}

TEST(LoopbackTest, IsNotFooledByLookalikes) {
  for (const std::string host :
       {"", "0.0.0.0", "128.0.0.1", "[::]", "localhost.example", "127.0.0.1.example:80",
        "localhost:80@example.test", "example.test/localhost", "localhost:x"}) {
    EXPECT_FALSE(is_loopback_host(host)) << host;
    EXPECT_FALSE(is_loopback_origin("http://" + host)) << host;
  }
  EXPECT_FALSE(is_loopback_origin("null"));
  EXPECT_FALSE(is_loopback_origin("file://localhost"));
}

}  // namespace
}  // namespace idlens::server::http
