#pragma once

#define ROWS 4

int yield_of_soil();
