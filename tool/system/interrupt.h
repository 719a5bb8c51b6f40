/* Holding off SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE and SIGXFSZ while there is something to clean up.
 *
 * Between hold and release a signal is only recorded. Work looks at interrupt_pending, winds down
 * by its usual path, and the last release ends the process by that signal. */
#ifndef TOOL_SYSTEM_INTERRUPT_H
#define TOOL_SYSTEM_INTERRUPT_H

/* They nest, and any thread may call them. A signal that is ignored stays ignored. */
void interrupt_hold(void);
void interrupt_release(void);

/* The signal that arrived, or 0. */
int interrupt_pending(void);
/* While held: a descriptor that is readable once a signal has arrived, for poll. Do not read it. */
int interrupt_descriptor(void);

#endif
