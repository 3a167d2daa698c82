#include "shop.hpp"

#include <ilk/describe.hpp>

namespace geo {
struct Point {
  double x = 0;
};
}  // namespace geo

ILK_MODULE(shop, m) {
  using namespace shop;
  m.type<Line>("shop::Line").field<&Line::item>("item").field<&Line::qty>("qty");
  m.type<Order>("shop::Order").field<&Order::lines>("lines");
  m.enumeration<Genre>("shop::Genre").value("novel", Genre::novel).value("poetry", Genre::poetry);
  m.type<Book>("shop::Book")
      .field<&Book::id>("id")
      .field<&Book::title>("title")
      .field<&Book::year>("year")
      .field<&Book::genre>("genre")
      .field<&Book::author_id>("author_id");
  m.type<Author>("shop::Author").field<&Author::id>("id").field<&Author::name>("name");
  m.type<Team>("shop::Team").field<&Team::name>("name");
  m.type<Entrant>("shop::Entrant").field<&Entrant::team>("team").field<&Entrant::score>("score");
  m.type<Colour>("shop::Colour").field<&Colour::r>("r").field<&Colour::g>("g").field<&Colour::b>("b");
  m.type<Scene>("shop::Scene").field<&Scene::title>("title").field<&Scene::sky>("sky");
  m.type<Bag>("shop::Bag").field<&Bag::items>("items");
  m.type<Boat>("shop::Boat").field<&Boat::name>("name");
  m.type<Fleet>("shop::Fleet").field<&Fleet::boats>("boats");
  m.type<Job>("shop::Job").method<&Job::run>("run").method<&Job::cost>("cost", "size");
  m.type<Crate>("shop::Crate").field<&Crate::weight>("weight").method<&Crate::QueryIntAttribute>("QueryIntAttribute");
  m.type<Parser>("shop::Parser").method<&Parser::DefinePostfixOprt>("DefinePostfixOprt");
  m.function<&sum>("sum", "values", "count");
  m.type<geo::Point>("geo::Point").field<&geo::Point::x>("x");
  m.constant("geo::units::foot", 0.3048);
}
