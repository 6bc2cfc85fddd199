/*
 * grok.h
 *	  The patterns that grok knows by name.
 */
#ifndef PPL_GROK_H
#define PPL_GROK_H

typedef struct PplGrokPattern
{
	const char *name;
	const char *definition; /* itself a grok pattern */
} PplGrokPattern;

/* Ends with {NULL}. */
extern const PplGrokPattern ppl_grok_patterns[];

#endif
