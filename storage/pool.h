#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "storage/sql.h"

namespace idlens::storage {

/// Lends out a bounded number of places, each with a connection or still empty. Any thread may borrow.
template <typename Connection>
class Pool {
 public:
  /// Whatever the borrower leaves in `connection` goes back to the pool.
  class Loan {
   public:
    explicit Loan(Pool& pool) : pool_(pool) {
      std::unique_lock lock(pool.mutex_);
      if (!pool.returned_.wait_for(lock, sql::kPatience, [&] { return !pool.idle_.empty(); })) {
        throw std::runtime_error("every connection to the database is busy");
      }
      connection = std::move(pool.idle_.back());
      pool.idle_.pop_back();
    }
    Loan(const Loan&) = delete;
    Loan& operator=(const Loan&) = delete;
    ~Loan() {
      const std::lock_guard lock(pool_.mutex_);
      pool_.idle_.push_back(std::move(connection));
      pool_.returned_.notify_one();
    }

    std::unique_ptr<Connection> connection;

   private:
    Pool& pool_;
  };

  explicit Pool(std::size_t places) : idle_(places) {}

 private:
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<std::unique_ptr<Connection>> idle_;
};

}  // namespace idlens::storage
