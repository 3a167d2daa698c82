// Only a compiler flag includes this.
#pragma once

#define RAIN 7
