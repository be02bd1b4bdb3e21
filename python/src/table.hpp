// A routing table's handle.
#pragma once

#include <bitmill/routing.h>

#include <memory>

#include "binding.hpp"

namespace bitmill::python {

class Table {
 public:
  // `make` is one of the ABI's functions that give a new table.
  template <class Make>
  explicit Table(const Make& make) {
    bitmill_table* table = nullptr;
    check(make(&table));
    handle_.reset(table);
  }

  [[nodiscard]] bitmill_table* handle() const { return handle_.get(); }

 private:
  std::unique_ptr<bitmill_table, decltype(&bitmill_table_destroy)> handle_{nullptr, bitmill_table_destroy};
};

}  // namespace bitmill::python
