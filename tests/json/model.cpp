#include "model.hpp"

#include <cmath>

#include <ilk/describe.hpp>

ILK_MODULE(saved, m) {
  using namespace saved;
  m.type<Dial>("saved::Dial").field<&Dial::a>("a").field<&Dial::b>("b").field<&Dial::c>("c");
  m.type<User>("saved::User").field<&User::role>("role").field<&User::xy>("xy");
  m.type<Line>("saved::Line").field<&Line::item>("item").field<&Line::qty>("qty");
  m.type<Order>("saved::Order").field<&Order::lines>("lines");
  m.type<Note>("saved::Note").field<&Note::text>("text").field<&Note::w>("w");
  m.type<Limits>("saved::Limits")
      .field<&Limits::clients>("clients", ilk::doc("At one time."))
      .field<&Limits::percent>("percent", ilk::range(0, 100));
  m.type<Config>("saved::Config")
      .field<&Config::port>("port")
      .field<&Config::limits>("limits")
      .field<&Config::hosts>("hosts")
      .field<&Config::timeout>("timeout");
  m.type<Node>("saved::Node").field<&Node::kids>("kids");

  m.type<Shape>("saved::Shape").field<&Shape::label>("label");
  m.type<Ring>("saved::Ring").base<Shape>().field<&Ring::radius>("radius");
  m.type<Box>("saved::Box", ilk::rename("box"), ilk::former_name("Crate")).base<Shape>().field<&Box::side>("side");
  m.type<Bomb>("saved::Bomb");
  m.type<Scene>("saved::Scene").field<&Scene::items>("items").field<&Scene::focus>("focus", ilk::omit_empty);

  m.enumeration<Colour>("saved::Colour")
      .value("red", Colour::red)
      .value("green", Colour::green)
      .value("blue", Colour::blue, ilk::rename("navy"), ilk::former_name("azure"));
  m.enumeration<Access>("saved::Access")
      .value("readable", readable)
      .value("writable", writable)
      .value("runnable", runnable);
  m.type<Account>("saved::Account")
      .field<&Account::name>("name", ilk::required, ilk::rename("user_name"), ilk::former_name("login"))
      .field<&Account::scores>("scores", ilk::omit_empty)
      .field<&Account::retries>("retries", ilk::omit_empty)
      .field<&Account::id>("id")
      .field<&Account::on_change>("on_change", ilk::skip)
      .field<&Account::lock>("lock", ilk::skip);
  m.type<Money>("saved::Money").method<&Money::to_data>("to_data").method<&Money::from_data>("from_data");
  m.type<Stamp>("saved::Stamp").field<&Stamp::serial>("serial");
  m.type<Stamped>("saved::Stamped")
      .base<Stamp>()
      .bit_field<unsigned>("mode", [](auto& object, auto value) { object.mode = value; })
      .property<&Stamped::level, &Stamped::set_level>("level")
      .property<&Stamped::doubled>("doubled");
  m.type<Everything>("saved::Everything")
      .field<&Everything::colour>("colour")
      .field<&Everything::access>("access")
      .field<&Everything::bytes>("bytes")
      .field<&Everything::when>("when")
      .field<&Everything::day>("day")
      .field<&Everything::wait>("wait")
      .field<&Everything::wave>("wave")
      .field<&Everything::path>("path")
      .field<&Everything::code>("code")
      .field<&Everything::tuple>("tuple")
      .field<&Everything::list>("list")
      .field<&Everything::flags>("flags")
      .field<&Everything::set>("set")
      .field<&Everything::by_number>("by_number")
      .field<&Everything::by_colour>("by_colour")
      .field<&Everything::multi>("multi")
      .field<&Everything::twice>("twice")
      .field<&Everything::plain>("plain")
      .field<&Everything::tagged>("tagged")
      .field<&Everything::price>("price")
      .field<&Everything::prices>("prices")
      .field<&Everything::stamped>("stamped")
      .field<&Everything::extra>("extra");
  m.enumeration<Reply>("saved::Reply")
      .value("moved", Reply::moved, ilk::rename("1"))
      .value("missing", Reply::missing, ilk::rename("404"));
  m.type<Valve>("saved::Valve", ilk::skip_hidden)
      .field<&Valve::serial>("serial")
      .field<&Valve::stops>("stops")
      .field<&Valve::most>("most", ilk::skip)
      .property<&Valve::name, &Valve::set_name>("name")
      .property<&Valve::stop, &Valve::set_stop>("stop")
      .field<&Valve::note>("note");
  m.type<Weight>("saved::Weight").field<&Weight::grams>("grams", ilk::range(0.0, HUGE_VAL));

  m.type<Leash>("saved::Leash").field<&Leash::held>("held");
  m.type<Kennel>("saved::Kennel").field<&Kennel::leashes>("leashes");
  m.type<Either>("saved::Either").field<&Either::whole>("whole").field<&Either::real>("real");
  m.type<Shadow>("saved::Shadow").base<Line>().field<&Shadow::qty>("qty");
  m.type<Heir>("saved::Heir").base<Unlisted>().field<&Heir::known>("known");
  m.type<ExcusedHeir>("saved::ExcusedHeir", ilk::skip_hidden).base<Unlisted>().field<&ExcusedHeir::known>("known");
}
