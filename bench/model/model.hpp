// The types that every system is timed on. They know nothing of any of them.
#pragma once

#include <string>

struct Root {
  virtual ~Root() = default;
};

struct Entity : Root {
  int index = 1;
  int flags = 2;
  std::string name = "particle-one";
  double created_at = 4;
  int generation = 5;
};

struct Body : Entity {
  double mass = 6;
  double position_x = 7;
  double position_y = 8;
  double velocity_x = 9;
  double velocity_y = 10;
};

/// The subject of the headline rows: sixteen fields over three classes, and four methods.
struct Particle : Body {
  double charge = 11;
  double lifetime = 12;
  int collision_mask = 13;
  int spin = 14;
  double temperature = 15;
  int bounce_count = 16;

  double energy() const { return mass * charge; }
  void reset() { spin = 14; }
  double advance(int steps, double dt) const { return steps * dt + charge; }
  void scale(double factor) { mass *= factor; }
};

inline double add(int a, double b) { return a + b; }

/// A class that no Particle is.
struct Other : Root {};

struct Sample {
  double x = 1;
  double y = 2;
  double z = 3;
  double weight = 4;
};

struct Device {
  double voltage = 21;

  double power(double current) const { return voltage * current; }
};

struct Receiver : virtual Device {
  int channel = 22;
};

struct Transmitter : virtual Device {
  double range = 23;

  double reach(double gain) const { return range * gain; }
};

/// The subject of the rows off the headline path: a second base, a virtual base, overloads and richer parameters.
struct Radio : Receiver, Transmitter {
  double calibrated_signal_to_noise_ratio_in_decibels = 24;

  double tune(int step) const { return channel + step; }
  double tune(double frequency) const { return range + frequency; }
  double tune(const std::string& station) const { return static_cast<double>(station.size()); }
  double send(const std::string& message) const { return range * static_cast<double>(message.size()); }
  double weigh(const Sample& sample) const { return sample.weight; }
  double track(const Body& body) const { return body.position_x; }
};
