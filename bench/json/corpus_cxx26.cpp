#include "corpus.hpp"

#include <ilk/describe.hpp>

ILK_MODULE(corpus, m) {
  m.reflect<^^corpus>();
  m.type<corpus::User>("corpus::User").field<&corpus::User::Protected>("Protected", ilk::rename("protected"));
}
