// Expiry that a clock cannot undo. The store notes the latest expiry that anyone has acted on, and a scan
// at or before that mark is expired whatever the clock says. Each function throws what guarded() catches.
#pragma once

#include <chrono>
#include <stop_token>

#include "storage/vault.h"

namespace idlens::storage {

/// Call before telling anyone that scans have expired by `now`. Writes only if one has newly done so.
void mark_expired(const Vault& vault, std::chrono::sys_seconds now);

/// Call before storing a scan: after a wrong jump forward, the mark may lie beyond its expiry.
void clear_mark_before(const Vault& vault, std::chrono::sys_seconds expires_at);

/// Erases what has expired, in batches that leave room for requests, and says how many scans that was.
int erase_expired(const Vault& vault, const std::stop_token& stop = {});

}  // namespace idlens::storage
