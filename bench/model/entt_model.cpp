#include "model/entt_model.hpp"

#include <entt/meta/factory.hpp>
#include <mutex>
#include <string>

#include "model/model.hpp"

namespace bench {
namespace {

void register_particle() {
  entt::meta_factory<Root>().type("Root");
  entt::meta_factory<Other>().type("Other").base<Root>();
  entt::meta_factory<Entity>()
      .type("Entity")
      .base<Root>()
      .data<&Entity::index>("index")
      .data<&Entity::flags>("flags")
      .data<&Entity::name, entt::as_ref_t>("name")  // By reference, so that reading it does not allocate.
      .data<&Entity::created_at>("created_at")
      .data<&Entity::generation>("generation");
  entt::meta_factory<Body>()
      .type("Body")
      .base<Entity>()
      .data<&Body::mass>("mass")
      .data<&Body::position_x>("position_x")
      .data<&Body::position_y>("position_y")
      .data<&Body::velocity_x>("velocity_x")
      .data<&Body::velocity_y>("velocity_y");
  entt::meta_factory<Particle>()
      .type("Particle")
      .base<Body>()
      .data<&Particle::charge>("charge")
      .data<&Particle::lifetime>("lifetime")
      .data<&Particle::collision_mask>("collision_mask")
      .data<&Particle::spin>("spin")
      .data<&Particle::temperature>("temperature")
      .data<&Particle::bounce_count>("bounce_count")
      .func<&Particle::energy>("energy")
      .func<&Particle::reset>("reset")
      .func<&Particle::advance>("advance")
      .func<&Particle::scale>("scale");
}

void register_sample() {
  entt::meta_factory<Sample>()
      .type("Sample")
      .data<&Sample::x>("x")
      .data<&Sample::y>("y")
      .data<&Sample::z>("z")
      .data<&Sample::weight>("weight");
}

void register_radio() {
  entt::meta_factory<Device>().type("Device").data<&Device::voltage>("voltage").func<&Device::power>("power");
  entt::meta_factory<Receiver>().type("Receiver").base<Device>().data<&Receiver::channel>("channel");
  entt::meta_factory<Transmitter>()
      .type("Transmitter")
      .base<Device>()
      .data<&Transmitter::range>("range")
      .func<&Transmitter::reach>("reach");
  entt::meta_factory<Radio>()
      .type("Radio")
      .base<Receiver>()
      .base<Transmitter>()
      .data<&Radio::calibrated_signal_to_noise_ratio_in_decibels>("calibrated_signal_to_noise_ratio_in_decibels")
      .func<entt::overload<double(int) const>(&Radio::tune)>("tune")
      .func<entt::overload<double(double) const>(&Radio::tune)>("tune")
      .func<entt::overload<double(const std::string&) const>(&Radio::tune)>("tune")
      .func<&Radio::send>("send")
      .func<&Radio::weigh>("weigh")
      .func<&Radio::track>("track");
}

}  // namespace

entt::meta_type entt_type(std::string_view name) {
  static std::once_flag registered;
  std::call_once(registered, [] {
    register_particle();
    register_sample();
    register_radio();
  });
  return entt::resolve(entt_id(name));
}

}  // namespace bench
