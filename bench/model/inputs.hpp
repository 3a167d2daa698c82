// What the workloads pass in. Nothing here is const, so the optimiser cannot fold a name or an argument into a row.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "model/model.hpp"

namespace bench {

inline constexpr std::size_t field_count = 16;

inline std::vector<std::string> field_names = {
    "index",      "flags",      "name",   "created_at", "generation",     "mass", "position_x",  "position_y",
    "velocity_x", "velocity_y", "charge", "lifetime",   "collision_mask", "spin", "temperature", "bounce_count"};

/// What the field `field_names[i]` of a new Particle holds. The string counts as its length.
inline double field_value(std::size_t i) {
  return static_cast<double>(field_names[i] == "name" ? Particle().name.size() : i + 1);
}

inline std::string advance_name = "advance";
inline std::string tune_name = "tune";
inline std::string long_name = "calibrated_signal_to_noise_ratio_in_decibels";
inline std::string missing_name = "chrage";

inline std::string message = "long enough to allocate if it were copied";
inline int steps = 3;
inline double dt = 0.5;
inline double new_charge = 42;

}  // namespace bench
