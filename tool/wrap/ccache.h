#ifndef TOOL_WRAP_CCACHE_H
#define TOOL_WRAP_CCACHE_H

#include "tool/wrap/wrap.h"

/* A ccache in front of wrap takes ptxrw for the compiler, and knows neither the contracts nor the real one.
 * So it is refused the preprocessed source, and then it compiles without its cache. True after that error,
 * which ccache does not show. */
bool ccache_is_refused_in_front(Wrap *wrap);

#endif
