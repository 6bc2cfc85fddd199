/*
 * ml.c
 *	  The commands kmeans, ad and ml.  Every numeric field is a feature, and each
 *	  run trains a model on its input and applies it there.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "functions/datetime.h"
#include "plan/temporal.h"

#define KMEANS_OPTIONS                                                                                                 \
	{"centroids", ppl_parse_count}, {"iterations", ppl_parse_count},                                                   \
	{                                                                                                                  \
		"distance_type", .choices = "euclidean|l1|cosine"                                                              \
	}
#define FOREST_OPTIONS                                                                                                 \
	{"number_of_trees", ppl_parse_count}, {"sample_size", ppl_parse_count},                                            \
	{                                                                                                                  \
		"output_after", ppl_parse_count                                                                                \
	}
#define BATCH_OPTIONS                                                                                                  \
	{"training_data_size", ppl_parse_count},                                                                           \
	{                                                                                                                  \
		"anomaly_score_threshold", ppl_parse_number                                                                    \
	}
#define SERIES_OPTIONS                                                                                                 \
	{"time_field", ppl_parse_label}, {"shingle_size", ppl_parse_count}, {"time_decay", ppl_parse_number},              \
		{"anomaly_rate", ppl_parse_number}, {"date_format", ppl_parse_string},                                         \
	{                                                                                                                  \
		"time_zone", ppl_parse_string                                                                                  \
	}
#define CATEGORY_OPTION                                                                                                \
	{                                                                                                                  \
		"category_field", ppl_parse_label                                                                              \
	}

/* Options of another algorithm would be ignored, so they are refused. */
static void
refuse_options(const PplSyntax *command, const PplOption *options, const char *what)
{
	for (; options->name != NULL; options++)
		if (ppl_child(command, options->name))
			ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, ppl_child(command, options->name)->location,
					  "option \"%s\" does not apply to %s", options->name, what);
}

static PplExpr *
count_option(const PplSyntax *command, const char *name, int otherwise)
{
	return ppl_int(ppl_child_int(command, name, otherwise));
}

static PplExpr *
number_option(const PplSyntax *command, const char *name, const char *otherwise)
{
	return ppl_constant(ppl_type(PPL_DOUBLE), ppl_child_text(command, name, otherwise));
}

static PplField *
field_option(PplRel *in, const PplSyntax *command, const char *name)
{
	return ppl_child(command, name) ? ppl_bind_field(in, ppl_child(command, name)) : NULL;
}

static PplExpr *
bind_features(PplRel *in, const PplSyntax *command)
{
	const PplField *category = field_option(in, command, "category_field");
	const PplField *time = field_option(in, command, "time_field");
	List *features = NIL;

	foreach_ptr(PplField, field, ppl_visible_fields(in))
		if (ppl_is_number(field->value->type) && !(category && strcmp(field->name, category->name) == 0) &&
			!(time && strcmp(field->name, time->name) == 0))
			features = lappend(features, ppl_coerce(field->value, PPL_DOUBLE));
	if (features == NIL)
		ppl_error(ERRCODE_DATATYPE_MISMATCH, command->location, "%s needs at least one numeric field", command->text);
	return ppl_sql_list(ppl_array_type(ppl_type(PPL_DOUBLE)), "ARRAY[$0]", features);
}

/* Apply a model to each category, in this order. */
static PplExpr *
apply_model(PplRel **rel, const PplSyntax *command, PplExpr *call, List *order)
{
	const PplField *category = field_option(*rel, command, "category_field");
	PplWindow window = {category ? list_make1(category->value) : NIL, order, PPL_FIRST_ROW, PPL_LAST_ROW};

	if (category != NULL || order != NIL)
		*rel = ppl_numbered(*rel);
	window.order = list_concat(order, (*rel)->order);
	return ppl_window(rel, "result", call, window);
}

/* kmeans {option} */
static void
parse_kmeans(PplParser *p, PplSyntax *command)
{
	ppl_parse_options(p, command, (const PplOption[]){KMEANS_OPTIONS, CATEGORY_OPTION, {NULL}});
}

static PplRel *
lower_kmeans(PplRel *in, const PplSyntax *command)
{
	const char *distance = ppl_child_text(command, "distance_type", "euclidean");
	PplExpr *call = ppl_sql(ppl_type(PPL_INT), "ppl.kmeans($0) OVER ()", bind_features(in, command),
							count_option(command, "centroids", 2), count_option(command, "iterations", 10),
							ppl_int(strcmp(distance, "euclidean") == 0 ? 0
									: strcmp(distance, "l1") == 0      ? 1
																	   : 2));
	PplExpr *cluster = apply_model(&in, command, call, NIL);

	return ppl_set_field(in, "ClusterID", cluster);
}

/* A pattern of Java's SimpleDateFormat, as strptime() takes it. */
static const char *
translate_date_format(const PplSyntax *format)
{
	static const char *const parts[][2] = {{"yyyy", "%Y"}, {"yy", "%y"}, {"MMMM", "%B"}, {"MMM", "%b"}, {"MM", "%m"},
										   {"dd", "%d"},   {"HH", "%H"}, {"hh", "%I"},   {"mm", "%M"},  {"ss", "%S"},
										   {"SSS", "%3Q"}, {"a", "%p"},  {"Z", "%z"}};
	bool quoted = false;
	StringInfoData result;

	initStringInfo(&result);
	for (const char *s = format->text; *s != '\0'; s++)
	{
		int i = 0;

		if (*s == '\'')
			quoted = !quoted;
		else if (quoted || pg_ascii_tolower(*s) == pg_ascii_toupper(*s))
			appendStringInfo(&result, *s == '%' ? "%%%c" : "%c", *s);
		else
		{
			while (i < lengthof(parts) && strncmp(s, parts[i][0], strlen(parts[i][0])) != 0)
				i++;
			if (i == lengthof(parts))
				ppl_error(ERRCODE_INVALID_PARAMETER_VALUE, format->location, "unknown part of date_format at \"%s\"",
						  s);
			appendStringInfoString(&result, parts[i][1]);
			s += strlen(parts[i][0]) - 1;
		}
	}
	return result.data;
}

/* date_format and time_zone say how to read a time that is text. */
static PplExpr *
bind_time(PplExpr *value, const PplSyntax *command)
{
	const PplSyntax *format = ppl_child(command, "date_format");
	const PplSyntax *zone = ppl_child(command, "time_zone");
	PplExpr *time;

	if (value->type.kind != PPL_STRING && value->type.kind != PPL_VARIANT)
		return ppl_is_number(value->type) || ppl_is_temporal(value->type) ? value : ppl_coerce(value, PPL_TIMESTAMP);
	time = format ? ppl_strptime(ppl_coerce(value, PPL_STRING), ppl_string(translate_date_format(format)))
				  : ppl_coerce(value, PPL_TIMESTAMP);
	return zone ? ppl_sql(time->type, "timezone($1, $2)", ppl_string(zone->text), ppl_wall_clock(time)) : time;
}

static PplRel *
lower_series(PplRel *in, const PplSyntax *command, List *args)
{
	const PplField *field = field_option(in, command, "time_field");
	PplExpr *time = bind_time(field->value, command);
	PplExpr *call;
	PplExpr *result;

	refuse_options(command, (const PplOption[]){BATCH_OPTIONS, {NULL}}, "a time series");
	args = list_concat(args, list_make3(count_option(command, "shingle_size", 8),
										number_option(command, "time_decay", "0.0001"),
										number_option(command, "anomaly_rate", "0.005")));
	call = ppl_sql_list(ppl_type_of(POINTOID, InvalidOid), "ppl.rcf_series($0) OVER ()", args);
	result = apply_model(&in, command, call, list_make1(ppl_sort_key(time, false)));
	in = ppl_replace_field(ppl_fence(in), field->name, time);
	in = ppl_set_field(in, "score", ppl_sql(ppl_type(PPL_DOUBLE), "$1[0]", result));
	return ppl_set_field(in, "anomaly_grade", ppl_sql(ppl_type(PPL_DOUBLE), "$1[1]", result));
}

/* ad {option} */
static void
parse_ad(PplParser *p, PplSyntax *command)
{
	ppl_parse_options(p, command,
					  (const PplOption[]){FOREST_OPTIONS, BATCH_OPTIONS, SERIES_OPTIONS, CATEGORY_OPTION, {NULL}});
}

static PplRel *
lower_ad(PplRel *in, const PplSyntax *command)
{
	List *args = list_make4(bind_features(in, command), count_option(command, "number_of_trees", 30),
							count_option(command, "sample_size", 256), count_option(command, "output_after", 32));
	PplExpr *score;

	if (ppl_child(command, "time_field"))
		return lower_series(in, command, args);
	refuse_options(command, (const PplOption[]){SERIES_OPTIONS, {NULL}}, "rows with no time_field");
	args = lappend(args, count_option(command, "training_data_size", PG_INT32_MAX));
	score = apply_model(&in, command, ppl_sql_list(ppl_type(PPL_DOUBLE), "ppl.rcf_score($0) OVER ()", args), NIL);
	return ppl_set_field(ppl_set_field(in, "score", score), "anomalous",
						 ppl_compare(">", score, number_option(command, "anomaly_score_threshold", "1")));
}

/* ml {option} */
static void
parse_ml(PplParser *p, PplSyntax *command)
{
	static const PplOption options[] = {{"action", .choices = "train|predict|trainandpredict"},
										{"algorithm", .choices = "kmeans|rcf"},
										{"model_id", ppl_parse_string},
										KMEANS_OPTIONS,
										FOREST_OPTIONS,
										BATCH_OPTIONS,
										SERIES_OPTIONS,
										CATEGORY_OPTION,
										{NULL}};

	ppl_parse_options(p, command, options);
	if (!ppl_child(command, "action") || !ppl_child(command, "algorithm"))
		ppl_expected(p, "action= and algorithm=");
}

static PplRel *
lower_ml(PplRel *in, const PplSyntax *command)
{
	if (strcmp(ppl_child(command, "action")->text, "predict") == 0 || ppl_child(command, "model_id"))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED), errmsg("models are not stored between queries"),
				errhint("Use action='trainandpredict'."), ppl_errposition(command->location));
	if (strcmp(ppl_child(command, "algorithm")->text, "rcf") == 0)
	{
		refuse_options(command, (const PplOption[]){KMEANS_OPTIONS, {NULL}}, "rcf");
		return lower_ad(in, command);
	}
	refuse_options(command, (const PplOption[]){FOREST_OPTIONS, BATCH_OPTIONS, SERIES_OPTIONS, {NULL}}, "kmeans");
	return lower_kmeans(in, command);
}

const PplCommandDef ppl_ml_commands[] = {
	{"kmeans", "[centroids=2] [iterations=10] [distance_type=euclidean|l1|cosine] [category_field=name]", parse_kmeans,
	 lower_kmeans,
	 "Clusters the rows by their numeric fields, and adds ClusterID, which counts from 0 in order of appearance.",
	 "source=logs | fields url, latency | kmeans centroids=2"},
	{"ad",
	 "[number_of_trees=30] [sample_size=256] [output_after=32] [category_field=name] ([training_data_size=n] "
	 "[anomaly_score_threshold=1.0] | time_field=name [shingle_size=8] [time_decay=0.0001] [anomaly_rate=0.005] "
	 "[date_format=string] [time_zone=string])",
	 parse_ad, lower_ad,
	 "Scores how unusual each row's numeric fields are, with a Random Cut Forest, and adds score and anomalous. With a "
	 "time_field it learns as it goes, in order of time, and adds score and anomaly_grade, which is above 0 for an "
	 "anomaly. Scores are 0 until the model has seen output_after rows.",
	 "source=logs | fields latency | ad output_after=5 | sort 1 - score | fields latency"},
	{"ml", "action=train|trainandpredict algorithm=kmeans|rcf [option=value ...]", parse_ml, lower_ml,
	 "Runs kmeans, or with algorithm=rcf runs ad, and takes their options. No model is stored, so both actions give "
	 "the rows with their predictions.",
	 "source=hosts | fields host, cores | ml action='trainandpredict' algorithm='kmeans' centroids=2"},
	{NULL}};
