#include <ilk/describe.hpp>
#include <ilk/sql/notes.hpp>

#include "sale.hpp"

ILK_MODULE(sales, m) {
  using bench::Sale;
  m.type<Sale>("Sale")
      .field<&Sale::id>("id", ilk::sql::key)
      .field<&Sale::customer>("customer")
      .field<&Sale::price>("price")
      .field<&Sale::quantity>("quantity")
      .field<&Sale::is_paid>("is_paid")
      .field<&Sale::coupon>("coupon");
}
