#include <ilk/classes.hpp>
#include <ilk/describe.hpp>

#include "support/expect.hpp"

namespace compiled_base {

using ilk::Class;
using ilk::ErrorKind;
using ilk::Self;
using ilk::Value;
using namespace ilk::testing;

struct Job {
  virtual ~Job() = default;
  virtual int run() = 0;
  virtual int cost(int size) const { return size; }
  virtual const std::string& title() const { return name; }
  std::string name = "job";
  Tally tally;
};

struct JobShim : ilk::Shim<Job> {
  ILK_OVERRIDE_PURE(int, run, (), ());
  ILK_OVERRIDE(int, cost, (int size) const, (size));
  ILK_OVERRIDE(const std::string&, title, () const, ());
};

struct Sign {
  virtual ~Sign() = default;
  virtual const std::string& text() const noexcept = 0;
  virtual int height(int scale) noexcept { return 2 * scale; }
};

struct SignShim : ilk::Shim<Sign> {
  ILK_OVERRIDE_PURE(const std::string&, text, () const noexcept, ());
  ILK_OVERRIDE(int, height, (int scale) noexcept, (scale));
};

struct Gauge {
  explicit Gauge(int start) : level(start) {}
  int level;
};

struct Queue {
  void push(std::unique_ptr<Job> next) { job = std::move(next); }
  Job* front() const { return job.get(); }
  std::unique_ptr<Job> job;
};

}  // namespace compiled_base

ILK_MODULE(compiled_base, m) {
  using namespace compiled_base;
  m.type<Job>("Job").field<&Job::name>("name").method<&Job::run>("run").method<&Job::cost>("cost");
  m.type<Sign>("Sign");
  m.type<Gauge>("Gauge").constructor<int>().field<&Gauge::level>("level");
  m.type<Queue>("Queue").method<&Queue::push>("push").method<&Queue::front>("front");
}

ILK_TEST_FIXTURE(CompiledBase, compiled_base);

namespace compiled_base {

Class job_class(ilk::Namespace body, ilk::Bases bases = {}) {
  ilk::add_shim<JobShim>().value();
  bases.emplace_back(ilk::type_of<Job>());
  return ilk::make_class("Chore", bases, std::move(body)).value();
}

TEST_F(CompiledBase, CallersInCppReachOverridesWhichReachTheBase) {
  const Class chore =
      job_class({{"run", [](Self) { return 7; }},
                 {"cost", [](Self self, int size) { return as<int>(self.super().call("cost", size)) + 1; }}});
  const Value object = chore.create().value();
  object.set("name", "sweep").value();
  Job& job = object.as<Job&>().value();
  EXPECT_EQ(job.run(), 7);
  EXPECT_EQ(job.cost(2), 3);
  EXPECT_EQ(job.title(), "sweep");
  chore.set("title", [](Self) { return "patched"; }).value();
  EXPECT_EQ(job.title(), "patched");
  chore.set("run", [](Self) { return "text"; }).value();
  EXPECT_THROW(job.run(), ilk::Exception);
}

TEST_F(CompiledBase, AFailureUnderNoexceptIsReportedAndTheBaseOrADefaultValueStandsIn) {
  ilk::add_shim<SignShim>().value();
  const Class type = ilk::make_class("Open", {ilk::type_of<Sign>()}, {{"text", [](Self) { return "open"; }}}).value();
  const Value object = type.create().value();
  Sign& sign = object.as<Sign&>().value();
  ASSERT_EQ(sign.text(), "open");
  for (const char* name : {"text", "height"})
    type.set(name, [](const ilk::Arguments&) { throw std::runtime_error("blank"); }).value();

  ::testing::internal::CaptureStderr();
  EXPECT_EQ(sign.text(), "");
  EXPECT_EQ(sign.height(3), 6);
  EXPECT_THAT(::testing::internal::GetCapturedStderr(), ::testing::ContainsRegex("text.*blank.*height.*blank"));
}

TEST_F(CompiledBase, APureFunctionWithNoOverrideIsAnErrorNamingIt) {
  EXPECT_TRUE(fails(ilk::type_of<Job>().create(), ErrorKind::unsupported, {"Job", "abstract"}));
  EXPECT_TRUE(fails(job_class({}).create(), ErrorKind::unsupported, {"Chore", "Job::run"}));
}

TEST_F(CompiledBase, AMixInBringsItsMetaclassAndAConflictNamesBoth) {
  const auto with_metaclass = [](std::string_view name) {
    return ilk::make_class("MixIn", {}, {}, ilk::make_class(name, {ilk::type_class()}).value()).value();
  };
  const Class chore = job_class({{"run", [](Self) { return 1; }}}, {with_metaclass("First")});
  EXPECT_EQ(chore.type().name(), "First");
  EXPECT_EQ(chore.create()->as<Job&>()->run(), 1);
  EXPECT_TRUE(
      fails(ilk::make_class("Both", {chore, with_metaclass("Second")}), ErrorKind::wrong_type, {"First", "Second"}));
}

TEST_F(CompiledBase, AnInstanceThatCppOwnsComesBackAsItselfAndEndsWithItsOwner) {
  const Value queue = make("Queue");
  Value object = job_class({{"run", [](Self self) { return self.get("extra"); }}}).create().value();
  object.set("extra", 5).value();
  const void* address = object.address();
  queue.call("push", std::move(object)).value();
  object = {};
  EXPECT_EQ(queue.as<Queue&>()->job->run(), 5);
  const Value back = queue.call("front").value();
  EXPECT_EQ(back.address(), address);
  EXPECT_EQ(back.get<int>("extra").value(), 5);
}

TEST_F(CompiledBase, TwoOfThemGetSeparateSubobjectsAndTheFirstGetsTheArguments) {
  const Class both = job_class({{"run", [](Self self) { return self.get("level"); }}}, {ilk::type_of<Gauge>()});
  const Value object = both.create(3).value();
  const ilk::Site level("level");
  for (const int next : {4, 5}) level.set(object, next).value();
  EXPECT_EQ(object.as<Gauge&>()->level, 5);
  EXPECT_EQ(object.as<std::shared_ptr<Job>>().value()->run(), 5);
  EXPECT_EQ(both.mro().size(), 4U);
  EXPECT_TRUE(fails(both.create(), ErrorKind::wrong_arguments, {"Gauge"}));
}

}  // namespace compiled_base
