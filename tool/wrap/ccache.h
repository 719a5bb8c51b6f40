#ifndef TOOL_WRAP_CCACHE_H
#define TOOL_WRAP_CCACHE_H

#include "tool/wrap/wrap.h"

/* A ccache in front of wrap knows neither the contracts nor the real compiler, so it is refused whatever it
 * would keep. Refused the preprocessed source, it hides the error and hands over to the plain command. This
 * then puts ccache behind wrap. False after a diagnostic. */
bool ccache_move_behind(Wrap *wrap);

#endif
