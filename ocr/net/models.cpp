#include "ocr/net/models.h"

#include "ocr/embed.h"

#define IDLENS_EMBED_NETWORK(name)                                                             \
  IDLENS_EMBED(float, idlens_##name##_weights, IDLENS_SOURCE_DIR "/models/" #name ".weights"); \
  const Network& name##_network() {                                                            \
    static const Network network(idlens_##name##_weights);                                     \
    return network;                                                                            \
  }

namespace idlens::ocr {

IDLENS_EMBED_NETWORK(finder)
IDLENS_EMBED_NETWORK(spotter)
IDLENS_EMBED_NETWORK(reader)
IDLENS_EMBED_NETWORK(checker)
IDLENS_EMBED_NETWORK(liner)
IDLENS_EMBED_NETWORK(scribe)

}  // namespace idlens::ocr
