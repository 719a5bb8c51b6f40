#include "tool/session/invocation.h"

const Command *const commands[] = {&command_rewrite, &command_check,   &command_fmt,
                                   &command_info,    &command_verify,  &command_tune,
                                   &command_wrap,    &command_extract, NULL};
