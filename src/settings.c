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
}
