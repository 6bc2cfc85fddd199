/*
 * settings.h
 *	  The settings that change what a query compiles to.
 */
#ifndef PPL_SETTINGS_H
#define PPL_SETTINGS_H

/* The most matches that rex may be asked for. */
extern int ppl_max_match_limit;

/* The most rows that a query gives, or 0 for no limit. */
extern int ppl_size_limit;

extern void ppl_settings_init(void);

/* PostgreSQL's name for the zone in ppl.timezone, or NULL if it says to follow the session's. */
extern const char *ppl_timezone(void);

/* Empty if none is set. */
extern const char *ppl_geoip_table(void);

#endif
