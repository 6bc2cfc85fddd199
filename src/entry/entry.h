/*
 * entry.h
 *	  How PPL text gets into a SQL statement.
 */
#ifndef PPL_ENTRY_H
#define PPL_ENTRY_H

extern void ppl_entry_init(void);

#endif
