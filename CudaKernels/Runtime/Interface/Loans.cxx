#include "Runtime/Interface/Loans.h"

#include "Core/Exec/System/System.h"

#include <mutex>
#include <unordered_map>

namespace gyre {
namespace {

struct Loans {
  std::mutex mutex;
  std::unordered_multimap<const void*, std::shared_ptr<void>> owners;
};

/// Never destroyed: arrays can outlive static objects at exit.
Loans& TheLoans() {
  static Loans* const loans = [] {
    // A forked child must not inherit the mutex from a thread that it does not have.
    const auto unlock = [] { TheLoans().mutex.unlock(); };
    system::OnFork([] { TheLoans().mutex.lock(); }, unlock, unlock);
    return new Loans;
  }();
  return *loans;
}

} // namespace

void Lend(const Array& array) {
  const std::lock_guard lock(TheLoans().mutex);
  TheLoans().owners.emplace(array.values, array.memory);
}

bool LendAgain(const void* values) {
  Loans& loans = TheLoans();
  const std::lock_guard lock(loans.mutex);
  const auto entry = loans.owners.find(values);
  if (entry == loans.owners.end()) {
    return false;
  }
  loans.owners.emplace(values, entry->second);
  return true;
}

void EndLoan(const void* values) {
  Loans& loans = TheLoans();
  const std::lock_guard lock(loans.mutex);
  if (const auto entry = loans.owners.find(values); entry != loans.owners.end()) {
    loans.owners.erase(entry);
  }
}

} // namespace gyre
