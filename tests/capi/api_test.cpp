// The C API on types from C++.
#include <thread>

#include <ilk/capi/casts.hpp>
#include <ilk/objects.hpp>

#include "support/expect.hpp"

namespace {

std::string text_of(IlkText text) { return {text.data, text.size}; }

struct Args {
  Args(std::initializer_list<IlkValue> values, std::initializer_list<IlkText> names = {})
      : arguments{values.begin(), values.size(), names.begin(), names.size()} {}
  operator const IlkArguments*() const { return &arguments; }

  IlkArguments arguments;
};

class CApi : public testing::Test {
 protected:
  CApi() {
    EXPECT_TRUE(ilk_value_create(player_type, nullptr, &player, nullptr));
    keep(player);
  }
  ~CApi() override { EXPECT_EQ(error, nullptr) << failure(); }

  /// Releases a reference when the test ends.
  IlkValue keep(IlkValue value) { return kept_.push_back(ilk::take_from_c(value)), value; }
  IlkObject* keep(IlkObject* object) { return keep(ilk_object_get_value(object)), object; }

  IlkValue attr(IlkValue self, const char* name) {
    IlkValue value;
    EXPECT_TRUE(ilk_value_copy_attr(self, ilk_text(name), &value, &error));
    return keep(value);
  }

  std::int64_t number(IlkValue value) {
    std::int64_t found = -1;
    EXPECT_TRUE(ilk_value_to_int64(value, &found, &error));
    return found;
  }

  std::string formatted(IlkValue value) {
    IlkText text;
    EXPECT_TRUE(ilk_string_get_text(keep(ilk_value_copy_format(value, &error)), &text, &error));
    return text_of(text);
  }

  /// Takes the error, as "kind: message".
  std::string failure() {
    if (!error) return "no error";
    char message[300];
    ilk_error_write_message(error, message, sizeof message);
    const auto kind = static_cast<ilk::ErrorKind>(ilk_error_get_kind(error));
    ilk_error_release(std::exchange(error, nullptr));
    return std::string(to_string(kind)) + ": " + message;
  }

  IlkError* error = nullptr;
  const IlkModule* game = ilk_module_load(ILK_TEST_MODULES "/capi_game.so", nullptr);
  const IlkType* player_type = ilk_module_get_type(game, "game::Player", nullptr);
  const IlkType* int_type = ilk_builtin_types[ILK_BUILTIN_INT];
  IlkValue player{};
  IlkValue result{};

 private:
  std::vector<ilk::Value> kept_;
};

#define EXPECT_FAILS(call, pattern) \
  EXPECT_FALSE(call);               \
  EXPECT_THAT(failure(), testing::ContainsRegex(pattern))

TEST_F(CApi, HandlesAreTheObjectsOfCpp) {
  const ilk::String string = ilk::String::make("shared").value();
  IlkText text;

  ASSERT_TRUE(ilk_string_get_text(ilk::to_c(string.raw().object()), &text, &error));
  EXPECT_EQ(text.data, string.text().data());
  EXPECT_EQ(static_cast<const void*>(player_type), ilk::find_type("game::Player"));
  EXPECT_EQ(ilk::from_c(game).name(), "game");
  EXPECT_EQ(ilk::from_c(keep(ilk_value_copy_object(player, &error))), ilk::from_c(player).raw().object());
  for (int builtin = ILK_BUILTIN_VOID; builtin <= ILK_BUILTIN_STRING; ++builtin)
    EXPECT_EQ(ilk_type_get_id(ilk_builtin_types[builtin]), builtin);
}

TEST_F(CApi, ListsTypesMembersOverloadsAndMetadata) {
  const IlkOverload* heal = ilk_member_get_overload_at(ilk_type_get_member(player_type, ilk_text("heal"), &error), 0);
  const IlkMetadata* speed = ilk_member_get_metadata(ilk_type_get_member(player_type, ilk_text("speed"), &error));
  IlkText name;
  std::int64_t value = 0;
  char cut[9];

  EXPECT_EQ(ilk_module_get_type_at(game, 2), player_type);
  EXPECT_EQ(ilk_module_get_type_at(game, ilk_module_get_type_count(game)), nullptr);
  EXPECT_EQ(text_of(ilk_type_get_name(ilk_type_get_base_at(player_type, 0))), "game::Entity");
  EXPECT_EQ(ilk_type_get_member_count(player_type), 9);
  EXPECT_EQ(text_of(ilk_member_get_name(ilk_type_get_member_at(player_type, 0))), "id");
  EXPECT_EQ(text_of(ilk_parameter_get_name(ilk_overload_get_parameter_at(heal, 1))), "times");
  EXPECT_EQ(ilk_overload_write_signature(heal, cut, sizeof cut), ilk::from_c(heal)->signature().size());
  EXPECT_STREQ(cut, "game::Pl");
  EXPECT_EQ(text_of(ilk_metadata_get_doc(speed)), "Metres a second");
  EXPECT_EQ(number(ilk_metadata_get_maximum(speed)), 9);
  ASSERT_TRUE(ilk_type_get_enumerator_at(ilk_get_type("game::Team", &error), 1, &name, &value));
  EXPECT_EQ(text_of(name) + std::to_string(value), "blue5");
}

TEST_F(CApi, GivesEachNoteOnlyWhereItWasWritten) {
  const auto member = [&](const IlkType* type, const char* name) {
    return ilk_type_get_member(type, ilk_text(name), &error);
  };
  const IlkOverload* swap_in = ilk_member_get_overload_at(member(ilk_module_get_scope(game), "game::swap_in"), 0);
  const auto parameter = [&](size_t at) {
    return ilk_parameter_get_metadata(ilk_overload_get_parameter_at(swap_in, at));
  };
  const std::pair<bool (*)(const IlkMetadata*), const IlkMetadata*> notes[] = {
      {ilk_metadata_skips_hidden, ilk_type_get_metadata(ilk_type_get_base_at(player_type, 0))},
      {ilk_metadata_is_required, ilk_member_get_metadata(member(player_type, "id"))},
      {ilk_metadata_omits_empty, ilk_member_get_metadata(member(player_type, "bag"))},
      {ilk_metadata_is_borrowed, ilk_member_get_metadata(member(player_type, "bag"))},
      {ilk_metadata_is_owned, ilk_overload_get_metadata(swap_in)},
      {ilk_metadata_adopts, parameter(0)}};

  for (const auto& [has, place] : notes) {
    for (const auto& other : notes) EXPECT_EQ(has(other.second), other.second == place);
    EXPECT_FALSE(has(nullptr));
  }
  EXPECT_EQ(text_of(ilk_metadata_get_length_of_at(parameter(2), 0)), "text");
  EXPECT_EQ(ilk_metadata_get_length_of_at(parameter(2), 1).data, nullptr);
}

TEST_F(CApi, SetKeepsTheValueOrFails) {
  EXPECT_TRUE(ilk_value_set_attr(player, ilk_text("hp"), ilk_int32(80), &error));
  EXPECT_TRUE(ilk_value_set_attr(player, ilk_text("id"), ilk_int32(9), &error));
  EXPECT_TRUE(ilk_value_set_attr(player, ilk_text("scores[1]"), ilk_int64(8), &error));
  EXPECT_FAILS(ilk_value_set_attr(player, ilk_text("level"), ilk_int32(300), &error), "out_of_range.*level");
  EXPECT_FAILS(ilk_value_set_attr(player, ilk_text("speed"), ilk_double(10), &error), "out_of_range.*speed");
  EXPECT_FAILS(ilk_value_set_attr(ilk_value_as_read_only(player), ilk_text("hp"), ilk_int32(1), &error), "read_only");
  EXPECT_FAILS(ilk_value_set_attr(player, ilk_text("hp"), IlkValue{}, &error), "the value is null");
  EXPECT_FAILS(ilk_value_copy_attr(player, ilk_text("sped"), &result, &error), "did you mean \"speed\"");

  EXPECT_EQ(number(attr(player, "hp")), 80);
  EXPECT_EQ(number(attr(player, "id")), 9);
  EXPECT_EQ(number(attr(player, "level")), 1);
  EXPECT_EQ(number(attr(player, "scores[1]")), 8);
}

TEST_F(CApi, AMemberRefusesAnObjectOfAnotherType) {
  const IlkMember* hp = ilk_type_get_member(player_type, ilk_text("hp"), &error);
  result = ilk_int32(1);

  EXPECT_FAILS(ilk_member_copy_value(hp, ilk_double(1), &result, &error), "wrong_receiver");
  EXPECT_EQ(ilk_value_get_type(result), nullptr);
  EXPECT_FAILS(ilk_member_copy_value(hp, IlkValue{}, &result, &error), "the object is null");
  EXPECT_FAILS(ilk_value_get_instance(player, int_type, &error), "wrong_type");
}

TEST_F(CApi, CallsTakeConvertedAndNamedArguments) {
  const IlkText heal = ilk_text("heal");

  ASSERT_TRUE(ilk_value_call(player, heal, Args({ilk_int32(1), ilk_int32(2)}), &result, &error));
  ASSERT_TRUE(ilk_value_call(player, heal, Args({ilk_int32(1), ilk_int32(2)}), &result, &error));
  EXPECT_EQ(number(result), 104);
  ASSERT_TRUE(ilk_value_call(player, heal, Args({ilk_int64(3), ilk_int32(2)}, {ilk_text("times")}), &result, &error));
  EXPECT_EQ(number(result), 110);
  EXPECT_FAILS(ilk_value_call(player, heal, Args({ilk_int32(1), IlkValue{}}), &result, &error), "argument 2 is null");
  EXPECT_FAILS(ilk_value_call(player, heal, Args({ilk_int32(1)}), &result, &error), "wrong_arguments");
  EXPECT_FAILS(
      ilk_value_call(ilk_value_as_read_only(player), heal, Args({ilk_int32(1), ilk_int32(2)}), &result, &error),
      "read_only");
}

TEST_F(CApi, AnExceptionBecomesAnError) {
  const IlkMember* fall = ilk_type_get_member(player_type, ilk_text("fall"), &error);

  for (const IlkValue depth : {ilk_int32(4), ilk_int64(4)}) {  // The second needs converting.
    EXPECT_FAILS(ilk_member_call(fall, player, Args({depth}), &result, &error), "exception.*fall.*too deep");
    EXPECT_FALSE(ilk_member_call(fall, player, Args({depth}), nullptr, nullptr));
  }
}

TEST_F(CApi, ACallbackIsAFunctionForCppAndItsContextEndsWithIt) {
  const auto add = [](void* context, const IlkArguments* arguments, IlkValue* sum, IlkError** failed) {
    std::int32_t start = 0;
    if (!ilk_value_to_int32(arguments->values[0], &start, failed)) return false;
    return *sum = ilk_int32(start + *static_cast<int*>(context)), true;
  };
  int amount = 10;
  IlkValue step;
  ASSERT_TRUE(ilk_value_create_function(add, &amount, [](void* it) { *static_cast<int*>(it) = 0; }, &step, &error));

  EXPECT_TRUE(
      ilk_type_call(ilk_module_get_scope(game), ilk_text("game::twice"), Args({step, ilk_int32(1)}), &result, &error));
  EXPECT_EQ(number(result), 21);
  EXPECT_FAILS(ilk_value_invoke(step, Args({ilk_c_string("one")}), &result, &error), "wrong_type");
  ilk_value_release(step);
  EXPECT_EQ(amount, 0);
}

TEST_F(CApi, ACallbackThatCopiesAnExpiringArgumentDoesNotEmptyIt) {
  const auto copy_twice = [](void*, const IlkArguments* arguments, IlkValue* copy, IlkError** failed) {
    return ilk_value_copy(arguments->values[0], nullptr, failed) && ilk_value_copy(arguments->values[0], copy, failed);
  };
  ASSERT_TRUE(ilk_value_create_function(copy_twice, nullptr, nullptr, &result, &error));

  EXPECT_EQ(ilk::take_from_c(result).invoke(std::string("kept")).value().as<std::string>().value(), "kept");
}

TEST_F(CApi, ACopyOfBorrowedTextHasCharactersOfItsOwn) {
  char buffer[] = "first";
  ASSERT_TRUE(ilk_value_copy(ilk_c_string(buffer), &result, &error));
  buffer[0] = 'w';

  EXPECT_EQ(formatted(keep(result)), "first");
}

TEST_F(CApi, ABoxedScalarIsFrozenAndIsItsOwnCopy) {
  IlkObject* box = ilk_value_copy_object(ilk_int32(7), &error);

  EXPECT_TRUE(ilk_object_is_frozen(box));
  EXPECT_FALSE(ilk_object_is_frozen(keep(ilk_object_copy_mutable(box, &error))));
  for (IlkObject* copy : {ilk_object_copy(box, &error), ilk_object_copy_frozen(box, &error)}) {
    EXPECT_EQ(copy, box);
    ilk_object_release(copy);
  }
  ilk_object_release(box);
}

TEST_F(CApi, ChangesAndIteratesContainers) {
  const auto listing = [&](IlkValue container) {
    std::string all;
    IlkIterator* iterator = ilk_iterator_create(container, &error);
    for (IlkValue key, value; ilk_iterator_next(iterator, &key, &value);)
      all += formatted(key) + "=" + formatted(value) + " ";
    EXPECT_FALSE(ilk_iterator_next(iterator, nullptr, nullptr));
    ilk_iterator_release(iterator);
    return all;
  };
  const IlkValue scores = attr(player, "scores"), bag = attr(player, "bag");

  EXPECT_TRUE(ilk_value_append(scores, ilk_int32(0), &error));
  EXPECT_TRUE(ilk_value_sort(scores, nullptr, 0, &error));
  EXPECT_TRUE(ilk_value_put(bag, ilk_c_string("axe"), ilk_int32(1), &error));
  EXPECT_EQ(listing(scores), "0=0 1=1 2=2 3=3 ");
  EXPECT_EQ(listing(bag), "axe=1 rope=2 ");
  EXPECT_FAILS(ilk_value_get_index(scores, 4, &result, &error), "out_of_range");
  EXPECT_FAILS(ilk_value_get_entry(bag, ilk_c_string("map"), &result, &error), "no_such_key");
  EXPECT_FAILS(ilk_iterator_create(player, &error), "wrong_type");
  EXPECT_TRUE(ilk_value_clear(bag, &error));
  EXPECT_EQ(listing(bag), "");
}

TEST_F(CApi, ConvertsExactlyUnlessAskedToCut) {
  EXPECT_FAILS(ilk_value_copy_as(ilk_double(2.5), int_type, &result, &error), "out_of_range");
  ASSERT_TRUE(ilk_value_copy_converted(ilk_double(2.5), int_type, &result, &error));
  EXPECT_EQ(number(result), 2);
}

TEST_F(CApi, ComposesTypes) {
  const IlkStructField fields[] = {{"counts", ilk_type_slice_of(int_type, &error), nullptr, false, false}};
  const IlkType* type = ilk_type_struct_of(fields, 1, &error);
  const IlkMethod fall{"fall", ilk_type_func_of(&int_type, 1, &int_type, 1, false, &error), {}, false};
  bool falls = false;
  ASSERT_TRUE(ilk_value_create(type, nullptr, &result, &error));
  keep(result);

  EXPECT_EQ(ilk_type_struct_of(fields, 1, &error), type);
  EXPECT_TRUE(ilk_value_append(attr(result, "counts"), ilk_int32(6), &error));
  EXPECT_EQ(number(attr(result, "counts[0]")), 6);
  EXPECT_TRUE(ilk_type_implements(player_type, ilk_type_interface_of(&fall, 1, &error), &falls, &error) && falls);
  EXPECT_FAILS(ilk_type_map_of(type, int_type, &error), "key");
}

TEST_F(CApi, SendsThroughAChannel) {
  IlkValue channel;
  bool was_sent = false;
  ASSERT_TRUE(ilk_channel_create(ilk_type_chan_of(ILK_SHAPE_SENDS | ILK_SHAPE_RECEIVES, int_type, &error), 1, &channel,
                                 &error));
  keep(channel);

  EXPECT_TRUE(ilk_channel_send(channel, ilk_int32(4), true, &was_sent, &error) && was_sent);
  EXPECT_TRUE(ilk_channel_send(channel, ilk_int32(5), false, &was_sent, &error) && !was_sent);
  EXPECT_TRUE(ilk_channel_close(channel, &error));
  EXPECT_TRUE(ilk_channel_copy_next(channel, true, &result, &was_sent, &error) && was_sent);
  EXPECT_EQ(number(keep(result)), 4);
  EXPECT_TRUE(ilk_channel_copy_next(channel, true, nullptr, &was_sent, &error) && !was_sent);
}

TEST_F(CApi, StringsRefuseInvalidUtf8AndOtherObjects) {
  IlkObject* frozen = keep(ilk_string_create(ilk_text("café"), &error));
  IlkObject* growing = keep(ilk_string_create_mutable(ilk_text("caf"), &error));
  std::uint64_t hashes[2];
  bool same = false;

  EXPECT_FAILS(ilk_string_create(ilk_text("caf\xe9"), &error), "syntax");
  EXPECT_FAILS(ilk_string_append(growing, ilk_text("\xc3"), &error), "syntax");
  EXPECT_FAILS(ilk_string_append(frozen, ilk_text("s"), &error), "read_only");
  EXPECT_FAILS(ilk_array_append(growing, ilk_int32(1), &error), "wrong_type: expected .*, got .*String");
  EXPECT_TRUE(ilk_string_append(growing, ilk_text("é"), &error));
  EXPECT_TRUE(ilk_object_equal(frozen, growing, &same, &error) && same);
  EXPECT_TRUE(ilk_object_hash(frozen, &hashes[0], &error) && ilk_object_hash(growing, &hashes[1], &error));
  EXPECT_EQ(hashes[0], hashes[1]);
  EXPECT_EQ(keep(ilk_object_copy(frozen, &error)), frozen);
  EXPECT_EQ(ilk_object_get_retain_count(frozen), 2);
}

TEST_F(CApi, CollectionsShareObjectsAndCanBeFrozen) {
  const IlkValue elements[] = {ilk_int32(1), player};
  IlkObject* array = keep(ilk_array_create(elements, 2, &error));
  IlkObject* dict = keep(ilk_dict_create(&error));
  IlkObject* data = keep(ilk_data_create("a\0b", 3, &error));
  IlkText bytes;
  EXPECT_TRUE(ilk_array_remove_at(array, 0, &error));
  EXPECT_TRUE(ilk_dict_put(dict, ilk_c_string("team"), ilk_object_get_value(array), &error));
  IlkObject* frozen = keep(ilk_object_copy_frozen(dict, &error));

  ASSERT_TRUE(ilk_array_get_at(array, 0, &result, &error));
  EXPECT_EQ(result.payload, player.payload);
  ASSERT_TRUE(ilk_dict_get(frozen, ilk_c_string("team"), &result, &error));
  EXPECT_EQ(number(attr(result, "[0].hp")), 100);
  IlkObject* team = keep(ilk_string_create({"team", 4}, &error));
  IlkValue by_string;
  ASSERT_TRUE(ilk_dict_get(frozen, ilk_object_get_value(team), &by_string, &error));
  EXPECT_TRUE(by_string.tag == result.tag && by_string.payload == result.payload);
  EXPECT_FAILS(ilk_dict_get(team, ilk_object_get_value(team), &by_string, &error), "wrong_type");
  EXPECT_TRUE(ilk_object_is_frozen(frozen) && !ilk_object_is_frozen(dict));
  EXPECT_FAILS(ilk_dict_put(frozen, ilk_int32(1), ilk_int32(1), &error), "read_only");
  EXPECT_FAILS(ilk_dict_get(dict, ilk_int32(1), &result, &error), "no_such_key.*the key 1");
  EXPECT_FAILS(ilk_array_get_at(array, 1, &result, &error), "out_of_range");
  EXPECT_TRUE(ilk_data_append(data, "c", 1, &error) && ilk_data_get_bytes(data, &bytes, &error));
  EXPECT_EQ(text_of(bytes), std::string("a\0bc", 4));
}

TEST_F(CApi, AnObjectGoesBackToItsAllocator) {
  int blocks = 0;
  const IlkAllocator allocator{
      &blocks,
      [](void* it, size_t size, size_t align) { return ++*static_cast<int*>(it), std::aligned_alloc(align, size); },
      [](void* it, void* block, size_t, size_t) { --*static_cast<int*>(it), std::free(block); }};

  ASSERT_TRUE(ilk_value_create_in(&allocator, player_type, nullptr, &result, &error));
  IlkObject* string = ilk_string_create_in(&allocator, ilk_text("text"), &error);
  EXPECT_EQ(blocks, 2);
  ilk_value_release(result);
  ilk_object_release(string);
  EXPECT_EQ(blocks, 0);
}

TEST_F(CApi, ListsLiveObjects) {
  std::vector<const IlkObject*> alive;
  const auto collect = [](void* all, const IlkType*, const IlkObject* const* objects, size_t count) {
    std::copy_n(objects, count, std::back_inserter(*static_cast<std::vector<const IlkObject*>*>(all)));
  };
  ilk_track_objects(true);
  IlkObject* kept = keep(ilk_dict_create(&error));
  ilk_object_release(ilk_dict_create(&error));
  ilk_track_objects(false);

  EXPECT_TRUE(ilk_visit_live_objects(collect, &alive, &error));
  EXPECT_THAT(alive, testing::ElementsAre(kept));
}

TEST_F(CApi, EightThreadsUseAWeakReferenceWhileItsObjectEnds) {
  IlkObject* string = ilk_string_create(ilk_text("fleeting"), &error);
  IlkWeak* weak = ilk_weak_create(string, &error);
  EXPECT_EQ(ilk_weak_copy_object(weak), string);
  ilk_object_release(string);
  {
    std::vector<std::jthread> threads;
    for (int count = 0; count < 8; ++count) {
      threads.emplace_back([weak] {
        for (int round = 0; round < 500; ++round) {
          IlkObject* held = ilk_weak_copy_object(weak);
          if (!held) return;
          EXPECT_EQ(ilk_object_get_type(held), ilk_string_get_type());
          ilk_object_release(ilk_object_retain(held));
          ilk_object_release(held);
        }
      });
    }
    ilk_object_release(string);
  }
  EXPECT_EQ(ilk_weak_copy_object(weak), nullptr);
  ilk_weak_release(weak);
}

}  // namespace
