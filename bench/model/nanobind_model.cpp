// The model, bound with nanobind. Naming arguments slows its calls, so only the keyword row's function has names.
#include <nanobind/nanobind.h>
#include <nanobind/stl/string.h>

#include "model.hpp"

NB_MODULE(model_nanobind, m) {
  namespace nb = nanobind;
  m.def("add", &add);
  m.def("add_by_name", &add, nb::arg("a"), nb::arg("b"));
  nb::class_<Entity>(m, "Entity")
      .def_rw("index", &Entity::index)
      .def_rw("flags", &Entity::flags)
      .def_rw("name", &Entity::name)
      .def_rw("created_at", &Entity::created_at)
      .def_rw("generation", &Entity::generation);
  nb::class_<Body, Entity>(m, "Body")
      .def_rw("mass", &Body::mass)
      .def_rw("position_x", &Body::position_x)
      .def_rw("position_y", &Body::position_y)
      .def_rw("velocity_x", &Body::velocity_x)
      .def_rw("velocity_y", &Body::velocity_y);
  nb::class_<Particle, Body>(m, "Particle")
      .def(nb::init<>())
      .def_rw("charge", &Particle::charge)
      .def_rw("lifetime", &Particle::lifetime)
      .def_rw("collision_mask", &Particle::collision_mask)
      .def_rw("spin", &Particle::spin)
      .def_rw("temperature", &Particle::temperature)
      .def_rw("bounce_count", &Particle::bounce_count)
      .def("energy", &Particle::energy)
      .def("reset", &Particle::reset)
      .def("advance", &Particle::advance)
      .def("scale", &Particle::scale);
  nb::class_<Sample>(m, "Sample").def(nb::init<>());
  nb::class_<Radio>(m, "Radio")
      .def(nb::init<>())
      .def("tune", nb::overload_cast<int>(&Radio::tune, nb::const_))
      .def("tune", nb::overload_cast<double>(&Radio::tune, nb::const_))
      .def("tune", nb::overload_cast<const std::string&>(&Radio::tune, nb::const_))
      .def("send", &Radio::send)
      .def("weigh", &Radio::weigh)
      .def("track", &Radio::track);
}
