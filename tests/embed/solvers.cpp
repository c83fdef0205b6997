// The headers serve C++ as they are.
#include "solvers.c"
