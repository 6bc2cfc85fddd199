/*
 * compat.h
 *	  Every difference between PostgreSQL 15, 16, 17 and 18.  Older servers are
 *	  made to look like the newest.
 */
#ifndef PPL_COMPAT_H
#define PPL_COMPAT_H

#if PG_VERSION_NUM >= 160000
#include "varatt.h"
#endif

#if PG_VERSION_NUM < 160000
#include "utils/queryjumble.h"
#define JumbleQuery(query) JumbleQuery(query, NULL) /* the text is for utility statements */
#endif

#endif
