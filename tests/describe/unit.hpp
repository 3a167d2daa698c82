#pragma once

/// A note of the user's own.
struct Unit {
  char symbol;
};
