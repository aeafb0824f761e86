/*
 * Adjutant's C library. The manual's page "C and C++" has an example.
 *
 * - Every call returns an AdjResult. After a failure, adj_last_error() has the message.
 * - A struct that is all zeros has the defaults. A null string is empty, and an empty list may be null.
 * - Strings are UTF-8. What you pass in must be valid during the call, and is not kept.
 * - A string or a list that you get is the library's. It lasts until that same function is called
 *   again with that pack or world, or until that is freed. No string that you get is null.
 * - Any thread may call. Calls on one world take turns.
 */
#ifndef ADJUTANT_H
#define ADJUTANT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

@DECLARATIONS@
#ifdef __cplusplus
}
#endif

#endif
