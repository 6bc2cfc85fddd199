/*
 * type.h
 *	  PPL's types, and the PostgreSQL types that hold them.
 *
 * Each kind has one usual PostgreSQL type, which functions take and return.  A
 * column keeps its own (varchar, an enum, cidr) until it has to be
 * converted, so that it reaches the client unchanged and its indexes apply.
 *
 * The usual type of a timestamp is timestamptz, an instant.  One with no zone is
 * wall-clock time in ppl.timezone, and converting between the two applies that
 * setting.  What is computed from zoneless timestamps alone has no zone either.
 */
#ifndef PPL_TYPE_H
#define PPL_TYPE_H

#include "catalog/pg_type.h"

typedef enum PplKind
{
	PPL_NULL, /* a null or a $n whose use has not yet given it a type */
	PPL_BOOLEAN,
	PPL_SMALLINT, /* numbers, from the narrowest to the widest */
	PPL_INT,
	PPL_BIGINT,
	PPL_DECIMAL,
	PPL_FLOAT,
	PPL_DOUBLE,
	PPL_STRING,
	PPL_DATE,
	PPL_TIME,
	PPL_TIMESTAMP,
	PPL_INTERVAL,
	PPL_IP,
	PPL_BINARY,
	PPL_ARRAY,
	PPL_STRUCT,  /* a composite, json or jsonb value; reaches the client as it is */
	PPL_VARIANT, /* jsonb taken from a path, whose kind varies by row; reaches the client as text */
	PPL_OTHER,   /* passes through */
} PplKind;

typedef struct PplType
{
	PplKind kind;
	Oid oid; /* never a domain */
	Oid collation;
} PplType;

extern PplType ppl_type(PplKind kind);
extern PplType ppl_type_of(Oid oid, Oid collation);
extern bool ppl_type_named(const char *name, PplType *type);
extern const char *ppl_type_name(PplType type);
extern PplType ppl_array_type(PplType element);
extern PplType ppl_element_type(PplType array);

static inline bool
ppl_same_type(PplType a, PplType b)
{
	return a.kind == b.kind && a.oid == b.oid;
}

/* A variant, or a column of json or jsonb, which may hold any kind of value too. */
static inline bool
ppl_is_json(PplType type)
{
	return type.kind == PPL_VARIANT || type.oid == JSONBOID || type.oid == JSONOID;
}

static inline bool
ppl_is_integer(PplType type)
{
	return type.kind >= PPL_SMALLINT && type.kind <= PPL_BIGINT;
}

static inline bool
ppl_is_number(PplType type)
{
	return type.kind >= PPL_SMALLINT && type.kind <= PPL_DOUBLE;
}

static inline bool
ppl_is_temporal(PplType type)
{
	return type.kind >= PPL_DATE && type.kind <= PPL_TIMESTAMP;
}

#endif
