/*
 * stale.h
 *	  Compiling prepared statements again when PostgreSQL would see no reason to.
 */
#ifndef PPL_STALE_H
#define PPL_STALE_H

/* The query being compiled goes stale when any table is created or changed, or a privilege is. */
extern void ppl_watch_catalog(void);

#endif
