// The part of pugixml that read_feed uses, listed by hand for a compiler that has no reflection.
// With GCC 16, `ilk build` describes all of pugixml and this file is not needed.
#include <ilk/describe.hpp>
#include <pugixml.hpp>

using namespace pugi;

static xml_parse_result load_file(xml_document& document, const char* path) { return document.load_file(path); }

ILK_MODULE(pugi, m) {
  m.type<xml_node>("pugi::xml_node")
      .method<&xml_node::empty>("empty")
      .method<ilk::const_overload<const char*>(&xml_node::child)>("child", "name")
      .method<ilk::const_overload<const char*>(&xml_node::next_sibling)>("next_sibling", "name")
      .method<ilk::const_overload<const char*>(&xml_node::child_value)>("child_value", "name");

  m.type<xml_document>("pugi::xml_document").base<xml_node>().extension<&load_file>("load_file", "path");

  m.type<xml_parse_result>("pugi::xml_parse_result")
      .method<&xml_parse_result::operator bool>("operator bool")
      .method<&xml_parse_result::description>("description");
}
