/*
 * order.c
 *	  The builder's steps that set or use a relation's order.
 */
#include "postgres.h"

#include "plan/rel.h"

/* PPL counts null as the smallest value; PostgreSQL as the largest. */
PplSortKey *
ppl_sort_key(PplExpr *value, bool descending)
{
	PplSortKey *key = palloc(sizeof(PplSortKey));

	key->value = ppl_order_key(value);
	key->descending = descending;
	key->nulls_first = !descending;
	return key;
}

static bool
orders_by_column(List *keys, const PplExpr *value)
{
	foreach_ptr(PplSortKey, key, keys)
		if (key->value->kind == PPL_EXPR_COLUMN && value->kind == PPL_EXPR_COLUMN && key->value->id == value->id)
			return true;
	return false;
}

/* A stable sort: rows that tie on the new keys stay in the order they had, if they had one. */
PplRel *
ppl_sort(PplRel *in, List *keys)
{
	PplRel *rel = ppl_copy_rel(in);

	rel->order = list_copy(keys);
	rel->sorted = true;
	foreach_ptr(PplSortKey, key, in->order)
		if (!orders_by_column(keys, key->value))
			rel->order = lappend(rel->order, key);
	return rel;
}

/* Order the result of ppl_aggregate() by its keys, which is how OpenSearch returns buckets. */
PplRel *
ppl_order_by_keys(PplRel *grouped, int keys, bool nulls_first)
{
	PplRel *rel = ppl_copy_rel(grouped);

	rel->order_is_total = true;
	for (int i = 0; i < keys; i++)
	{
		PplExpr *value = ((PplField *) list_nth(grouped->fields, i))->value;
		PplSortKey *key;

		if (!ppl_can_sort(value->type))
		{
			rel->order_is_total = false;
			continue;
		}
		key = ppl_sort_key(value, false);
		key->nulls_first = nulls_first;
		rel->order = lappend(rel->order, key);
	}
	return rel;
}

static PplExpr *
number_rows(PplRel **rel, List *partition)
{
	PplExpr *call = ppl_sql_list(ppl_type(PPL_BIGINT), "row_number() OVER ()", NIL);

	return ppl_window(rel, "position", call, (PplWindow){partition, (*rel)->order, PPL_FIRST_ROW, 0});
}

/* The same rows in the same order, but with sort keys that leave no ties, so that it survives other sorts. */
PplRel *
ppl_numbered(PplRel *in)
{
	PplExpr *number;

	if (in->order_is_total)
		return in;
	number = number_rows(&in, NIL);
	in->order = list_make1(ppl_sort_key(number, false));
	in->order_is_total = true;
	return in;
}

/* A column that counts the rows of each partition, from 1, in the relation's order. */
PplExpr *
ppl_row_number(PplRel **rel, List *partition)
{
	bool was_total = (*rel)->order_is_total;

	*rel = ppl_numbered(*rel);
	if (partition == NIL && !was_total)
		return ((PplSortKey *) linitial((*rel)->order))->value;
	return number_rows(rel, partition);
}

/* The same for a caller that keeps each partition's first rows, and so need not agree with other windows on ties. */
PplExpr *
ppl_rank(PplRel **rel, List *partition)
{
	return (*rel)->order != NIL ? number_rows(rel, partition) : ppl_row_number(rel, partition);
}

/* The opposite of the order that the relation has, which must not be the scan's. */
PplRel *
ppl_reverse(PplRel *in)
{
	PplRel *rel = ppl_copy_rel(in);

	rel->order = NIL;
	foreach_ptr(PplSortKey, key, in->order)
	{
		PplSortKey *flipped = palloc(sizeof(PplSortKey));

		*flipped = (PplSortKey){key->value, !key->descending, !key->nulls_first};
		rel->order = lappend(rel->order, flipped);
	}
	return rel;
}

/* As ppl_union(), but the arms come one after another, each in its order. */
PplRel *
ppl_concatenate(List *arms)
{
	int serial = ((PplRel *) linitial(arms))->scope->compilation->columns;
	const char *keys[] = {psprintf("ppl_arm_%d", serial), psprintf("ppl_position_%d", serial)};
	List *numbered = NIL;
	PplRel *rel;

	foreach_ptr(PplRel, arm, arms)
	{
		PplExpr *position = number_rows(&arm, NIL);

		arm = ppl_set_field(ppl_set_field(arm, keys[0], ppl_int(list_length(numbered))), keys[1], position);
		numbered = lappend(numbered, arm);
	}
	rel = ppl_union(numbered);
	for (int i = 0; i < lengthof(keys); i++)
	{
		PplExpr *key = ppl_field_named(rel->fields, keys[i])->value;

		rel = ppl_drop_field(rel, keys[i]);
		rel->order = lappend(list_copy(rel->order), ppl_sort_key(key, false));
	}
	rel->order_is_total = true;
	return rel;
}
