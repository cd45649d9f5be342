#pragma once

#include <map>
#include <string>

#include "storage/store_error.h"
#include "storage/store_location.h"

namespace idlens::storage {

/// Copies the store in the data folder to the database of the URL, in one transaction, and counts the rows
/// of each table. No process may have the source open. The target must be empty, or an earlier copy of the
/// same store that nothing has opened since: anything else could bring a deleted scan back.
Result<std::map<std::string, std::int64_t>> copy_to_postgres(const StoreLocation& location);

}  // namespace idlens::storage
