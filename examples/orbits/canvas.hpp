// All that the host and the plugin share at compile time.
#pragma once

#include <string_view>

/// Lengths are in units of the world, whose origin is in the middle and whose edge is about 10 away.
class Canvas {
 public:
  struct Ink {
    float red, green, blue, opacity;
  };

  virtual void disc(float x, float y, float radius, Ink ink) = 0;
  virtual void speck(float x, float y, Ink ink) = 0;
  virtual void line(float x, float y, float to_x, float to_y, Ink ink) = 0;
  virtual void label(float x, float y, std::string_view text, Ink ink) = 0;

 protected:
  ~Canvas() = default;
};
