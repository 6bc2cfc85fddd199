/*
 * grok_patterns.c
 *	  The patterns that grok knows by name.
 *
 * Every reference makes a field, so which patterns a definition refers to, and
 * under what names, is part of what users see.  "UNWANTED" makes none.
 */
#include "postgres.h"

#include "commands/grok.h"

#define OCTET "(?:25[0-5]|2[0-4]\\d|[01]?\\d\\d?)"
#define HEXTET "\\p{XDigit}{1,4}"
#define LABEL "\\p{Alnum}[-\\p{Alnum}]{0,62}"

/* The Common Log Format, with the types of three of its fields. */
#define ACCESS_LOG(version, response, bytes)                                                                           \
	"%{IPORHOST:clientip} %{USER:ident} %{USER:auth} \\[%{HTTPDATE:timestamp}] "                                       \
	"\"(?:%{WORD:verb} %{NOTSPACE:request}(?: HTTP/%{NUMBER:httpversion" version "})?|%{DATA:rawrequest})\" "          \
	"%{NUMBER:response" response "} (?:%{NUMBER:bytes" bytes "}|-)"

const PplGrokPattern ppl_grok_patterns[] = {
	/* Words and numbers */
	{"WORD", "\\b\\w+\\b"},
	{"NOTSPACE", "\\S+"},
	{"SPACE", "\\s*"},
	{"DATA", ".*?"},
	{"GREEDYDATA", ".*"},
	{"INT", "[-+]?\\d+"},
	{"POSINT", "\\b[1-9]\\d*\\b"},
	{"NONNEGINT", "\\b\\d+\\b"},
	{"BASE10NUM", "(?<![-+.\\d])[-+]?(?>\\d+(?:\\.\\d+)?|\\.\\d+)"},
	{"NUMBER", "%{BASE10NUM:UNWANTED}"},
	{"BASE16NUM", "(?<!\\p{XDigit})[-+]?(?:0x)?\\p{XDigit}+"},
	{"BASE16FLOAT", "\\b(?<![.\\p{XDigit}])[-+]?(?:0x)?(?:\\p{XDigit}+(?:\\.\\p{XDigit}*)?|\\.\\p{XDigit}+)\\b"},
	{"QUOTEDSTRING", "(?<!\\\\)(?:\"(?:[^\"\\\\]++|\\\\.)*+\"|'(?:[^'\\\\]++|\\\\.)*+'|`(?:[^`\\\\]++|\\\\.)*+`)"},
	{"QS", "%{QUOTEDSTRING:UNWANTED}"},
	{"UUID", "\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12}"},
	{"USERNAME", "[-.\\w]+"},
	{"USER", "%{USERNAME:UNWANTED}"},

	/* Networks */
	{"CISCOMAC", "\\p{XDigit}{4}(?:\\.\\p{XDigit}{4}){2}"},
	{"WINDOWSMAC", "\\p{XDigit}{2}(?:-\\p{XDigit}{2}){5}"},
	{"COMMONMAC", "\\p{XDigit}{2}(?::\\p{XDigit}{2}){5}"},
	{"MAC", "%{CISCOMAC:UNWANTED}|%{WINDOWSMAC:UNWANTED}|%{COMMONMAC:UNWANTED}"},
	{"IPV4", "(?<!\\d)" OCTET "(?:\\." OCTET "){3}(?!\\d)"},
	{"IPV6", "(?:(?:" HEXTET ":){6}(?:%{IPV4:UNWANTED}|" HEXTET ":" HEXTET ")|(?!(?:::)?(?:" HEXTET "::?){7}" HEXTET
			 ")(?:" HEXTET "(?::" HEXTET "){0,6})?::(?:(?:" HEXTET ":){0,5}%{IPV4:UNWANTED}|" HEXTET "(?::" HEXTET
			 "){0,6})?)(?:%[-.\\w]+)?"},
	{"IP", "%{IPV6:UNWANTED}|%{IPV4:UNWANTED}"},
	{"HOSTNAME", "\\b" LABEL "(?:\\." LABEL ")*\\.?"},
	{"HOST", "%{HOSTNAME:UNWANTED}"},
	{"IPORHOST", "%{HOSTNAME:UNWANTED}|%{IP:UNWANTED}"},
	{"HOSTPORT", "%{IPORHOST}:%{POSINT:PORT}"},

	/* Paths */
	{"UNIXPATH", "(?>/(?:[-\\w!$%,.:@~]++|\\\\.)*+)+"},
	{"WINPATH", "(?:\\p{Alpha}+:|\\\\)(?:\\\\[^*?\\\\]*)+"},
	{"PATH", "%{UNIXPATH}|%{WINPATH}"},
	{"TTY", "/dev/(?:pts|tty)\\w*/?\\d+"},
	{"URIPROTO", "\\p{Alpha}+(?:\\+[+\\p{Alpha}]+)?"},
	{"URIHOST", "%{IPORHOST}(?::%{POSINT:port})?"},
	{"URIPATH", "/[-\\w!#$%'()*+,./:;=@{}~]*"},
	{"URIPARAM", "\\?[-\\w!#$%&'()*+,./:;=?@\\[\\]{|}~]*"},
	{"URIPATHPARAM", "%{URIPATH}%{URIPARAM}?"},
	{"URI", "%{URIPROTO}://(?:%{USER}(?::[^@]*)?@)?%{URIHOST}?%{URIPATHPARAM}?"},

	/* Dates and times */
	{"YEAR", "\\d{4}|\\d\\d"},
	{"MONTH",
	 "\\b(?:January|February|March|April|May|June|July|August|September|October|November|December|Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)\\b"},
	{"MONTHNUM", "0?[1-9]|1[012]"},
	{"MONTHNUM2", "0[1-9]|1[012]"},
	{"MONTHDAY", "[12]\\d|3[01]|0?[1-9]"},
	{"DAY", "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day|Mon|Tue|Wed|Thu|Fri|Sat|Sun"},
	{"HOUR", "2[0-3]|[01]?\\d"},
	{"MINUTE", "[0-5]\\d"},
	{"SECOND", "(?:[0-5]?\\d|60)(?:[,.:]\\d+)?"},
	{"TIME", "%{HOUR}:%{MINUTE}:%{SECOND}(?!\\d)"},
	{"TZ", "UTC|[CEMP][DS]T"},
	{"DATE_US", "%{MONTHNUM}[-/]%{MONTHDAY}[-/]%{YEAR}"},
	{"DATE_EU", "%{MONTHDAY}[-./]%{MONTHNUM}[-./]%{YEAR}"},
	{"DATE", "%{DATE_US}|%{DATE_EU}"},
	{"DATESTAMP", "%{DATE}[ -]%{TIME}"},
	{"ISO8601_TIMEZONE", "Z|[-+]%{HOUR}:?%{MINUTE}"},
	{"ISO8601_SECOND", "%{SECOND}"},
	{"TIMESTAMP_ISO8601", "%{YEAR}-%{MONTHNUM}-%{MONTHDAY}[ T]%{HOUR}:?%{MINUTE}(?::?%{SECOND})?%{ISO8601_TIMEZONE}?"},
	{"DATESTAMP_RFC822", "%{DAY} %{MONTH} %{MONTHDAY} %{YEAR} %{TIME} %{TZ}"},
	{"DATESTAMP_RFC2822", "%{DAY}, %{MONTHDAY} %{MONTH} %{YEAR} %{TIME} %{ISO8601_TIMEZONE}"},
	{"DATESTAMP_OTHER", "%{DAY} %{MONTH} %{MONTHDAY} %{TIME} %{TZ} %{YEAR}"},
	{"DATESTAMP_EVENTLOG", "%{YEAR}%{MONTHNUM2}%{MONTHDAY}%{HOUR}%{MINUTE}%{SECOND}"},
	{"HTTPDATE", "%{MONTHDAY}/%{MONTH}/%{YEAR}:%{TIME} %{INT}"},

	/* Logs */
	{"LOGLEVEL",
	 "[Aa]lert|[Tt]race|[Dd]ebug|[Nn]otice|[Ii]nfo|[Ww]arn?(?:ing)?|[Ee]rr?(?:or)?|[Cc]rit?(?:ical)?|[Ff]atal|[Ss]evere|[Ee]merg(?:ency)?|ALERT|TRACE|DEBUG|NOTICE|INFO|WARN?(?:ING)?|ERR?(?:OR)?|CRIT?(?:ICAL)?|FATAL|SEVERE|EMERG(?:ENCY)?"},
	{"PROG", "[-\\w%./]+"},
	{"SYSLOGTIMESTAMP", "%{MONTH} +%{MONTHDAY} %{TIME}"},
	{"SYSLOGPROG", "%{PROG:program}(?:\\[%{POSINT:pid}])?"},
	{"SYSLOGHOST", "%{IPORHOST}"},
	{"SYSLOGFACILITY", "<%{NONNEGINT:facility}.%{NONNEGINT:priority}>"},
	{"SYSLOGBASE", "%{SYSLOGTIMESTAMP:timestamp} (?:%{SYSLOGFACILITY} )?%{SYSLOGHOST:logsource} %{SYSLOGPROG}:"},
	{"MESSAGESLOG", "%{SYSLOGBASE} %{DATA}"},
	{"COMMONAPACHELOG", ACCESS_LOG("", "", "")},
	{"COMMONAPACHELOG_DATATYPED", ACCESS_LOG(":float", ":int", ":long")},
	{"COMBINEDAPACHELOG", "%{COMMONAPACHELOG} %{QS:referrer} %{QS:agent}"},
	{NULL}};
