// A module with one of each thing that the tool can show.
#include <ilk/describe.hpp>

namespace shop {

enum class Size { small = 1, large = 3 };

struct Column {
  int width;
};

struct Item {
  virtual ~Item() = default;
  virtual double price() const { return 1; }
  int id = 0;
};

struct Shirt : Item {
  Shirt() = default;
  explicit Shirt(Size size) : size(size) {}
  void restock(int amount) { stock += amount; }
  Size size = Size::small;
  int stock = 0;
  struct {
  } label [[no_unique_address]];
};

double with_tax(double amount) { return amount * 1.2; }

}  // namespace shop

ILK_MODULE(tool_shop, m) {
  using namespace shop;
  m.enumeration<Size>("shop::Size").value("small", Size::small).value("large", Size::large, ilk::doc("Roomy."));
  m.type<Column>("shop::table::Column").field<&Column::width>("width");
  m.type<Item>("shop::Item").field<&Item::id>("id", ilk::read_only).method<&Item::price>("price");
  m.type<Shirt>("shop::Shirt", ilk::doc("Something to wear."))
      .base<Item>()
      .constructor<Size>("size")
      .constant("usual", Size::large)
      .field<&Shirt::size>("size", Column{12})
      .field<&Shirt::stock>("stock", ilk::range(0, 99))
      .method<&Shirt::restock>("restock", "amount");
  m.type<decltype(Shirt::label)>("decltype(shop::Shirt::label)");
  m.function<&with_tax>("shop::with_tax", "amount");
  m.alias<Shirt>("shop::Top");
}
