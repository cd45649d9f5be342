#pragma once

#include <malloc.h>

namespace idlens::server {

/// Fresh pages cost more than parsing what is put in them, so photo-sized blocks are kept for reuse.
inline void keep_freed_memory() {
  ::mallopt(M_MMAP_THRESHOLD, 16 << 20);
  ::mallopt(M_TRIM_THRESHOLD, 48 << 20);
}

/// An arena for each connection's thread would keep those blocks many times over.
inline void share_one_arena() { ::mallopt(M_ARENA_MAX, 1); }

}  // namespace idlens::server
