// Structs that hold every value in twitter.json, citm_catalog.json and canada.json.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace corpus {

using Int = std::int64_t;
using Text = std::string;
using MaybeInt = std::optional<Int>;
using MaybeText = std::optional<Text>;
using Ints = std::vector<Int>;

struct Url {
  Text url, expanded_url, display_url;
  Ints indices;
};

struct Urls {
  std::vector<Url> urls;
};

struct UserEntities {
  std::optional<Urls> url;
  Urls description;
};

struct User {
  Int id;
  Text id_str, name, screen_name, location, description;
  MaybeText url;
  UserEntities entities;
  bool Protected;  // Its key is a keyword.
  Int followers_count, friends_count, listed_count;
  Text created_at;
  Int favourites_count;
  MaybeInt utc_offset;
  MaybeText time_zone;
  bool geo_enabled, verified;
  Int statuses_count;
  Text lang;
  bool contributors_enabled, is_translator, is_translation_enabled;
  Text profile_background_color, profile_background_image_url, profile_background_image_url_https;
  bool profile_background_tile;
  Text profile_image_url, profile_image_url_https;
  MaybeText profile_banner_url;
  Text profile_link_color, profile_sidebar_border_color, profile_sidebar_fill_color, profile_text_color;
  bool profile_use_background_image, default_profile, default_profile_image, following, follow_request_sent,
      notifications;
};

struct Hashtag {
  Text text;
  Ints indices;
};

struct Mention {
  Text screen_name, name;
  Int id;
  Text id_str;
  Ints indices;
};

struct Size {
  Int w, h;
  Text resize;
};

struct Sizes {
  Size medium, small, thumb, large;
};

struct Media {
  Int id;
  Text id_str;
  Ints indices;
  Text media_url, media_url_https, url, display_url, expanded_url, type;
  Sizes sizes;
  MaybeInt source_status_id;
  MaybeText source_status_id_str;
};

struct Entities {
  std::vector<Hashtag> hashtags;
  std::vector<Text> symbols;
  std::vector<Url> urls;
  std::vector<Mention> user_mentions;
  std::optional<std::vector<Media>> media;
};

struct Metadata {
  Text result_type, iso_language_code;
};

struct Retweet {
  Metadata metadata;
  Text created_at;
  Int id;
  Text id_str, text, source;
  bool truncated;
  MaybeInt in_reply_to_status_id;
  MaybeText in_reply_to_status_id_str;
  MaybeInt in_reply_to_user_id;
  MaybeText in_reply_to_user_id_str, in_reply_to_screen_name;
  User user;
  MaybeText geo, coordinates, place, contributors;
  Int retweet_count, favorite_count;
  Entities entities;
  bool favorited, retweeted;
  std::optional<bool> possibly_sensitive;
  Text lang;
};

struct Status {
  Metadata metadata;
  Text created_at;
  Int id;
  Text id_str, text, source;
  bool truncated;
  MaybeInt in_reply_to_status_id;
  MaybeText in_reply_to_status_id_str;
  MaybeInt in_reply_to_user_id;
  MaybeText in_reply_to_user_id_str, in_reply_to_screen_name;
  User user;
  MaybeText geo, coordinates, place, contributors;
  std::optional<Retweet> retweeted_status;
  Int retweet_count, favorite_count;
  Entities entities;
  bool favorited, retweeted;
  std::optional<bool> possibly_sensitive;
  Text lang;
};

struct Search {
  double completed_in;
  Int max_id;
  Text max_id_str, next_results, query, refresh_url;
  Int count, since_id;
  Text since_id_str;
};

struct Twitter {
  std::vector<Status> statuses;
  Search search_metadata;
};

struct Event {
  MaybeText description;
  Int id;
  MaybeText logo;
  Text name;
  Ints subTopicIds;
  MaybeText subjectCode, subtitle;
  Ints topicIds;
};

struct Price {
  Int amount, audienceSubCategoryId, seatCategoryId;
};

struct Area {
  Int areaId;
  Ints blockIds;
};

struct SeatCategory {
  std::vector<Area> areas;
  Int seatCategoryId;
};

struct Performance {
  Int eventId, id;
  MaybeText logo, name;
  std::vector<Price> prices;
  std::vector<SeatCategory> seatCategories;
  MaybeText seatMapImage;
  Int start;
  Text venueCode;
};

struct Catalog {
  std::map<Text, Text> areaNames, audienceSubCategoryNames, blockNames;
  std::map<Text, Event> events;
  std::vector<Performance> performances;
  std::map<Text, Text> seatCategoryNames, subTopicNames, subjectNames, topicNames;
  std::map<Text, Ints> topicSubTopics;
  std::map<Text, Text> venueNames;
};

struct Properties {
  Text name;
};

struct Geometry {
  Text type;
  std::vector<std::vector<std::array<double, 2>>> coordinates;
};

struct Feature {
  Text type;
  Properties properties;
  Geometry geometry;
};

struct Canada {
  Text type;
  std::vector<Feature> features;
};

}  // namespace corpus
