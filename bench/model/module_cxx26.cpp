#include <ilk/describe.hpp>

#include "model.hpp"

ILK_MODULE(model, m) {
  m.reflect<^^Root>();
  m.reflect<^^Entity>();
  m.reflect<^^Body>();
  m.reflect<^^Particle>();
  m.function<&add>("add", "a", "b");
  m.reflect<^^Other>();
  m.reflect<^^Sample>();
  m.reflect<^^Device>();
  m.reflect<^^Receiver>();
  m.reflect<^^Transmitter>();
  m.reflect<^^Radio>();
}
