// Time points as ISO 8601 text, in the profile of RFC 3339.
#include <chrono>
#include <cstdio>

#include <ilk/reflect/stored.hpp>

#include "reflect/composed.hpp"

namespace ilk {
namespace {

/// Since 1970. Every tick that `is_calendar_time` admits is a whole number of them.
__extension__ using Attoseconds = __int128;

constexpr std::int64_t one_second = 1'000'000'000'000'000'000;
constexpr int fraction_digits = 18;
constexpr std::int64_t seconds_per_day = 86'400;
constexpr Attoseconds one_day = Attoseconds{seconds_per_day} * one_second;

Attoseconds tick_of(const Type& type) {
  const TimeUnit unit = type.time_unit().value();
  return Attoseconds{unit.numerator} * (one_second / unit.denominator);
}

Attoseconds start_of(std::chrono::year_month_day date) {
  return std::chrono::sys_days(date).time_since_epoch().count() * one_day;
}

class TimeText {
 public:
  explicit TimeText(std::string_view text) : rest_(text) {}

  std::optional<Attoseconds> read() {
    const int year = number(4, 9999);
    const auto month = static_cast<unsigned>(after('-', 12));
    const auto day = static_cast<unsigned>(after('-', 31));
    const std::chrono::year_month_day date{std::chrono::year(year), std::chrono::month(month), std::chrono::day(day)};
    if (!date.ok()) return std::nullopt;
    Attoseconds time = start_of(date);
    if (take("Tt ")) {
      int seconds = number(2, 23) * 3600;
      seconds += after(':', 59) * 60;
      seconds += after(':', 59);
      if (take(".")) time += fraction();
      time += Attoseconds{seconds - zone()} * one_second;
    }
    return is_valid_ && rest_.empty() ? std::optional(time) : std::nullopt;
  }

 private:
  /// Gives the next character if it is one of these, and else 0.
  char take(std::string_view one_of) {
    if (rest_.empty() || one_of.find(rest_[0]) == std::string_view::npos) return 0;
    return std::exchange(rest_, rest_.substr(1))[0];
  }
  char digit() { return take("0123456789"); }

  int number(int digits, int most) {
    int value = 0;
    while (digits-- > 0) {
      const char next = digit();
      is_valid_ &= next != 0;
      value = value * 10 + (next ? next - '0' : 0);
    }
    is_valid_ &= value <= most;
    return value;
  }

  int after(char separator, int most) {
    is_valid_ &= take({&separator, 1}) != 0;
    return number(2, most);
  }

  std::int64_t fraction() {
    std::int64_t worth = one_second / 10;
    std::int64_t total = number(1, 9) * worth;
    while (const char next = digit()) {
      total += (next - '0') * (worth /= 10);
      is_valid_ &= worth != 0 || next == '0';
    }
    return total;
  }

  int zone() {
    const char sign = take("Zz+-");
    is_valid_ &= sign != 0;
    if (sign != '+' && sign != '-') return 0;
    int minutes = number(2, 23) * 60;
    if (take(":") || !rest_.empty()) minutes += number(2, 59);
    return minutes * (sign == '+' ? 60 : -60);
  }

  std::string_view rest_;
  bool is_valid_ = true;
};

Error refuse_as_time(const Type& type) {
  return detail::rejection(ErrorKind::wrong_type, {type, " is no time point of the system clock"});
}

}  // namespace

bool is_calendar_time(const Type& type) {
  if (!type.has_shape(ILK_SHAPE_INSTANT) || !is_integer(type.kind())) return false;
  const TimeUnit unit = type.time_unit().value();
  return unit.clock == &type_of<std::chrono::system_clock>() && one_second % unit.denominator == 0;
}

Result<std::string> format_time(const Handle& time) noexcept {
  return detail::guarded([&]() -> Result<std::string> {
    if (!is_calendar_time(time.type())) return refuse_as_time(time.type());
    using namespace std::chrono_literals;
    const Attoseconds ticks = is_signed_integer(time.kind()) ? Attoseconds{detail::or_throw(time.as<std::int64_t>())}
                                                             : detail::or_throw(time.as<std::uint64_t>());
    const Attoseconds first = start_of(0y / 1 / 1);
    Attoseconds instant = 0;
    if (__builtin_mul_overflow(ticks, tick_of(time.type()), &instant) || instant < first ||
        instant >= start_of(10000y / 1 / 1)) {
      return Error(ErrorKind::out_of_range, "the time is outside the years 0 to 9999");
    }
    const std::chrono::days days(static_cast<std::int64_t>((instant - first) / one_day));
    const std::chrono::year_month_day date(std::chrono::sys_days(0y / 1 / 1) + days);
    const Attoseconds of_day = (instant - first) % one_day;
    const auto seconds = static_cast<int>(of_day / one_second);
    char buffer[96];
    std::snprintf(buffer, sizeof buffer, "%04d-%02u-%02uT%02d:%02d:%02d.%0*lld", static_cast<int>(date.year()),
                  static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()), seconds / 3600,
                  seconds / 60 % 60, seconds % 60, fraction_digits, static_cast<long long>(of_day % one_second));
    std::string text = buffer;
    if (tick_of(time.type()) % one_day == 0) return text.erase(text.find('T'));
    text.erase(text.find_last_not_of('0') + 1);
    if (text.ends_with('.')) text.pop_back();
    return text + 'Z';
  });
}

Result<Value> parse_time(const Type& type, std::string_view text) noexcept {
  return detail::guarded([&]() -> Result<Value> {
    if (!is_calendar_time(type)) return refuse_as_time(type);
    const std::optional<Attoseconds> instant = TimeText(text).read();
    if (!instant) {
      return detail::rejection(ErrorKind::syntax, {"expected a date, or a time with its zone such as "
                                                   "\"2024-05-17T09:30:00Z\", got ",
                                                   in_quotes(text)});
    }
    const Attoseconds ticks = *instant / tick_of(type);
    const auto narrow = static_cast<std::int64_t>(ticks);
    if (narrow * tick_of(type) == *instant) {
      if (Result<Value> time = type.create(narrow)) return time;
    }
    return detail::rejection(ErrorKind::out_of_range, {in_quotes(text), " cannot be held exactly as ", type});
  });
}

}  // namespace ilk
