#include "model.hpp"

#include <ilk/describe.hpp>

ILK_MODULE(studio, m) {
  using namespace studio;
  m.enumeration<Mode>("Mode").value("idle", Mode::idle).value("walk", Mode::walk).value("run", Mode::run);
  m.enumeration<Access>("Access")
      .value("no_access", no_access)
      .value("can_read", can_read)
      .value("can_write", can_write)
      .value("can_run", can_run);
  m.type<Point>("Point", ilk::doc("A place on the floor.")).field<&Point::x>("x").field<&Point::y>("y");
  m.type<Leaves>("Leaves")
      .field<&Leaves::lit>("lit")
      .field<&Leaves::count>("count", ilk::doc("Up to 100%s of ##them."))
      .field<&Leaves::tiny>("tiny")
      .field<&Leaves::huge>("huge")
      .field<&Leaves::mass>("mass")
      .field<&Leaves::level>("level", ilk::range(0, 100))
      .field<&Leaves::blend>("blend", ilk::range(0.0, 0.1))
      .field<&Leaves::vast>("vast", ilk::range(std::int64_t{0}, std::numeric_limits<std::int64_t>::max()))
      .field<&Leaves::title>("title")
      .field<&Leaves::code>("code")
      .field<&Leaves::mode>("mode")
      .field<&Leaves::access>("access")
      .field<&Leaves::delay>("delay")
      .field<&Leaves::wave>("wave")
      .bit_field<unsigned>("bits", [](auto& object, auto value) { object.bits = value; })
      .field<&Leaves::serial>("serial", ilk::read_only)
      .field<&Leaves::at>("at");
  m.type<Lamp>("Lamp")
      .property<&Lamp::power, &Lamp::set_power>("power")
      .property<&Lamp::aim, &Lamp::set_aim>("aim")
      .property<&Lamp::twice>("twice")
      .property<&Lamp::broken>("broken")
      .method<&Lamp::off>("off", ilk::doc("Puts it out."))
      .method<&Lamp::power>("measure")
      .method<&Lamp::boost>("boost", ilk::parameter("watts", ilk::range(1, 9)), "why",
                            ilk::parameter("loudly", ilk::default_value(true)))
      .method<&Lamp::mark>("mark", ilk::parameter("note", ilk::default_value(static_cast<const char*>(nullptr))))
      .method<&Lamp::point_at>("point_at", "target");
  m.type<Shape>("Shape").method<&Shape::grow>("grow");
  m.type<Ring>("Ring").base<Shape>().field<&Ring::radius>("radius");
  m.type<Box>("Box").base<Shape>().field<&Box::side>("side");
  m.type<Choices>("Choices")
      .field<&Choices::limit>("limit")
      .field<&Choices::either>("either")
      .field<&Choices::owned>("owned")
      .field<&Choices::shared>("shared")
      .field<&Choices::anything>("anything");
  m.type<Stage>("Stage").field<&Stage::shapes>("shapes").method<&Stage::clear>("clear");
  m.type<Node>("Node").field<&Node::id>("id").field<&Node::next>("next").field<&Node::back>("back");
  m.type<Unset>("Unset")
      .field<&Unset::shape>("shape")
      .field<&Unset::text>("text")
      .field<&Unset::view>("view")
      .field<&Unset::span>("span")
      .field<&Unset::name>("name")
      .field<&Unset::number>("number");
  m.enumeration<Odd>("Odd").value("%s##one", Odd::first).value("%n###two", Odd::second);
  m.type<Names>("Names")
      .field<&Names::a>("%s%n%s")
      .field<&Names::b>("b###same")
      .field<&Names::c>("c###same")
      .field<&Names::odd>("##odd")
      .method<&Names::poke>("poke##%s");
}

ilk::Result<ilk::Module> load_studio() { return ILK_LOAD(studio); }
