// The trained networks, compiled into the program. models/README.md describes them.
#pragma once

#include "ocr/net/network.h"

namespace idlens::ocr {

const Network& finder_network();
const Network& spotter_network();
const Network& reader_network();
const Network& checker_network();
const Network& liner_network();
const Network& scribe_network();

}  // namespace idlens::ocr
