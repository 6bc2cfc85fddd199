/*
 * settings.c
 *	  The settings that change what a query compiles to.  Changing one drops
 *	  cached plans.
 */
#include "postgres.h"

#include "pgtime.h"
#include "utils/guc.h"
#include "utils/plancache.h"

#include "runtime/zone.h"
#include "settings.h"

int ppl_max_match_limit = 10;
int ppl_size_limit = 0;

static char *timezone_setting;
static char *geoip_table_setting;

static bool
check_timezone(char **value, void **extra, GucSource source)
{
	pg_tz *zone;

	if (pg_strcasecmp(*value, "session") == 0)
		return true;
	zone = ppl_find_zone(*value);
	return zone != NULL && pg_tz_acceptable(zone);
}

static void
assign_timezone(const char *value, void *extra)
{
	if (timezone_setting != NULL && strcmp(value, timezone_setting) != 0)
		ResetPlanCache();
}

static void
assign_max_match_limit(int value, void *extra)
{
	if (value != ppl_max_match_limit)
		ResetPlanCache();
}

static void
assign_size_limit(int value, void *extra)
{
	if (value != ppl_size_limit)
		ResetPlanCache();
}

const char *
ppl_timezone(void)
{
	return pg_strcasecmp(timezone_setting, "session") == 0 ? NULL
														   : pg_get_timezone_name(ppl_find_zone(timezone_setting));
}

static void
assign_geoip_table(const char *value, void *extra)
{
	if (geoip_table_setting != NULL && strcmp(value, geoip_table_setting) != 0)
		ResetPlanCache();
}

const char *
ppl_geoip_table(void)
{
	return pstrdup(geoip_table_setting);
}

void
ppl_settings_init(void)
{
	DefineCustomStringVariable("ppl.geoip_table", "Names the table of networks in which geoip looks addresses up.",
							   NULL, &geoip_table_setting, "", PGC_USERSET, 0, NULL, assign_geoip_table, NULL);
	DefineCustomStringVariable("ppl.timezone", "Sets the time zone in which PPL reads and buckets times.",
							   "\"session\" follows the TimeZone setting.", &timezone_setting, "UTC", PGC_USERSET, 0,
							   check_timezone, assign_timezone, NULL);
	DefineCustomIntVariable("ppl.max_match_limit", "Sets the most matches that rex may be asked for.",
							"max_match=0 asks for this many.", &ppl_max_match_limit, 10, 1, PG_INT32_MAX, PGC_USERSET,
							0, NULL, assign_max_match_limit, NULL);
	DefineCustomIntVariable("ppl.size_limit", "Sets the most rows that a PPL query gives.",
							"A result that is cut raises a warning. 0 means no limit.", &ppl_size_limit, 0, 0,
							PG_INT32_MAX, PGC_USERSET, 0, NULL, assign_size_limit, NULL);
}
