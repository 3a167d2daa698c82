// Prints an Atom feed with pugixml, though this program includes none of pugixml and does not link to it.
// Every type and method is found by name, in a module that is loaded at run time:
//
//     ilk build pugixml.hpp -l pugixml -o pugi.so
//     read_feed pugi.so feed.xml
#include <iostream>

#include <ilk/ilk.hpp>

// Each step gives a Result, whose value() throws if the step failed.
std::string text(const ilk::Value& node, const char* element) {
  return node.call("child_value", element).value().as<std::string>().value();
}

bool is_empty(const ilk::Value& node) { return node.call("empty").value().as<bool>().value(); }

void print_feed(const char* module_path, const char* feed_path) {
  const ilk::Module pugi = ilk::load(module_path).value();
  const ilk::Value document = pugi.type("pugi::xml_document").value().create().value();

  const ilk::Value parsed = document.call("load_file", feed_path).value();
  if (!parsed.call("operator bool").value().as<bool>().value()) {
    throw std::runtime_error(parsed.call("description").value().as<std::string>().value());
  }

  const ilk::Value feed = document.call("child", "feed").value();
  std::cout << text(feed, "title") << '\n';

  ilk::Value entry = feed.call("child", "entry").value();
  while (!is_empty(entry)) {
    std::cout << "  " << text(entry, "updated").substr(0, 10) << "  " << text(entry, "title") << '\n';
    entry = entry.call("next_sibling", "entry").value();
  }
}

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("expected a module and a feed, such as: pugi.so feed.xml");
  print_feed(argv[1], argv[2]);
} catch (const std::exception& error) {
  std::cerr << "read_feed: " << error.what() << '\n';
  return 1;
}
