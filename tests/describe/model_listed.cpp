#define MODEL listed
#include "model.hpp"

#include <ilk/describe.hpp>

#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

using namespace listed;

namespace {

void list_player(ilk::ModuleBuilder& m) {
  m.type<Player>("listed::Player", ilk::doc("Someone who plays."))
      .base<Entity>()
      .base<Tagged>()
      .constructor<int>("health")
      .constructor<std::string, Colour>("called", "worn")
      .method<&Player::kind>("kind")
      .method<&Player::heal>("heal", ilk::parameter("amount", ilk::range(1, 50)), ilk::doc("Restores health."))
      .method<ilk::overload<int>(&Player::greet)>("greet", "times")
      .method<ilk::const_overload<const std::string&>(&Player::greet)>("greet", "whom")
      .method<&Player::where>("where")
      .method<&Player::surrender>("surrender")
      .method<&Player::old_hp>("old_hp")
      .method<&Player::operator bool>("operator bool")
      .method<&Player::spawn>("spawn", ilk::owned)
      .field<&Player::hp>("hp", ilk::range(0, 100), Unit{'%'})
      .field<&Player::name>("name", ilk::rename("nick"), ilk::former_name("alias"))
      .field<&Player::colour>("colour", ilk::read_only)
      .field<&Player::position>("position", ilk::skip)
      .field<&Player::trail>("trail")
      .field<&Player::born>("born")
      .field<&Player::signal>("signal")
      .field<&Player::scores>("scores")
      .bit_field<unsigned>("mode", [](auto& object, auto value) { object.mode = value; })
      .bit_field<int>("tilt", [](auto& object, auto value) { object.tilt = value; })
      .field<&Player::count>("count")
      .constant("limit", Player::limit);
  m.enumeration<Player::Rank>("listed::Player::Rank").value("novice", Player::novice).value("expert", Player::expert);
}

void list_awkward_types(ilk::ModuleBuilder& m) {
  m.type<Lid>("listed::Lid").field<&Lid::size>("size");
  m.type<Crate>("listed::Crate")
      .method<&Crate::take>("take")
      .method<&Crate::put>("put", "other")
      .field<&Crate::lid>("lid");
  m.type<Shelf>("listed::Shelf").field<&Shelf::lids>("lids");
  m.type<Anchor>("listed::Anchor").constructor<int>("fathoms").field<&Anchor::depth>("depth");
  m.type<CopyOnly>("listed::CopyOnly").constructor<>().field<&CopyOnly::value>("value");
  m.type<Packet>("listed::Packet").field<&Packet::flag>("flag").field<&Packet::stamp>("stamp");
  m.type<Wide>("listed::Wide").method<&Wide::is_aligned>("is_aligned");
  m.type<Registry>("listed::Registry")
      .method<&Registry::instance>("instance")
      .method<&Registry::is_stdin>("is_stdin", "file")
      .field<&Registry::uses>("uses");
}

}  // namespace

ILK_MODULE(describe_listed, m) {
  m.enumeration<Colour>("listed::Colour", ilk::doc("How it looks."))
      .value("red", Colour::red)
      .value("green", Colour::green, ilk::rename("lime"));
  m.type<Point>("listed::Point").field<&Point::x>("x").field<&Point::y>("y");
  m.alias<Path>("listed::Path");
  m.type<Entity>("listed::Entity").method<&Entity::kind>("kind").field<&Entity::id>("id");
  m.type<Tagged>("listed::Tagged").field<&Tagged::tag>("tag");
  list_player(m);
  list_awkward_types(m);

  m.function<&listed::operator+ >("listed::operator+", "a", "b");
  m.function<&drop_anchor>("listed::drop_anchor", "depth");
  m.function<&open_copy>("listed::open_copy", "copy");
  m.function<&motto>("listed::motto");
  m.function<&sum>("listed::sum", "numbers");
  m.function<&apply>("listed::apply", "function", "argument");
  m.function<&widen>("listed::widen");
  m.variable<&gravity>("listed::gravity");
  m.constant("listed::max_players", max_players);
}
