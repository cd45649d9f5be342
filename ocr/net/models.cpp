#include "ocr/net/models.h"

// C++20 has no #embed, so the assembler includes each file.
#define IDLENS_EMBED_NETWORK(name)                         \
  asm(".pushsection .rodata\n.balign 64\n"                 \
      "idlens_" #name                                      \
      "_weights:\n"                                        \
      ".incbin \"" IDLENS_MODELS "/" #name                 \
      ".weights\"\n"                                       \
      ".popsection");                                      \
  extern "C" const float idlens_##name##_weights[];        \
  const Network& name##_network() {                        \
    static const Network network(idlens_##name##_weights); \
    return network;                                        \
  }

namespace idlens::ocr {

IDLENS_EMBED_NETWORK(finder)
IDLENS_EMBED_NETWORK(spotter)
IDLENS_EMBED_NETWORK(reader)

}  // namespace idlens::ocr
