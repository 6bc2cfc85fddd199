-- grok and its stock patterns.
CREATE SCHEMA t_grok;
SET search_path = t_grok, public;
\pset null '∅'
CREATE TABLE lines (id int, line text);
INSERT INTO lines VALUES
	(1, '10.1.2.3 - ann [07/Mar/2025:09:05:01 +0100] "GET /a?b=1 HTTP/1.1" 200 512 "-" "curl/8 (x)"'),
	(2, 'web.example.org - - [07/Mar/2025:09:05:02 +0100] "junk" 400 - "" "a\"b"'),
	(3, 'something else'),
	(4, NULL);

-- Every reference makes a field, named or not, at any depth.
\x on
SELECT * FROM ppl($$source=lines | grok line '%{COMBINEDAPACHELOG}' | where id = 1 | fields - line, COMBINEDAPACHELOG$$);
\x off
SELECT * FROM ppl($$source=lines | grok line '%{COMBINEDAPACHELOG}' | sort id | fields clientip, verb, rawrequest, bytes, agent$$);
SELECT * FROM ppl($$source=lines | grok line '^%{WORD:line} %{WORD:UNWANTED}(?<rest>.*)' | where id > 1 | sort id$$);
SELECT * FROM ppl($$source=lines | where false | grok line '%{INT:n}'$$);

-- Types, definitions, and one name for several groups.
SELECT *, pg_typeof(bytes) FROM ppl($$source=lines | grok line '%{COMMONAPACHELOG_DATATYPED}' | sort id | fields httpversion, response, bytes$$);
SELECT * FROM ppl($$source=lines | grok line '%{WORD:n:int}' | sort id | fields n$$);
SELECT * FROM ppl($$source=lines | grok line '%{PAIR:a.b=\d\d}:%{PAIR:c}%{0,1}' | sort id | fields - line$$);
SELECT * FROM ppl($$source=lines | grok line '^(?:%{IPV4:who}|%{WORD:who})' | sort id | fields who$$);

-- What each stock pattern finds.
SELECT name, subject, (SELECT j->>'found' FROM ppl.json(format(
	'makeresults | eval s = "%s" | grok s "%%{%s:found}" | fields found', replace(subject, '\', '\\'), name)) j) AS found
FROM (VALUES
	('WORD', '(a_1)'), ('NOTSPACE', ' a:b c'), ('SPACE', 'a'), ('DATA', 'a'), ('GREEDYDATA', 'a b'), ('INT', 'x-12.5'),
	('POSINT', '0 12'), ('NONNEGINT', '0 12'), ('BASE10NUM', 'x -.5'), ('NUMBER', 'v1.25s'), ('BASE16NUM', 'is 0x1F'),
	('BASE16FLOAT', 'is 0x1.8'), ('QUOTEDSTRING', 'a `b\`c` d'), ('QS', 'a ''b c'''),
	('UUID', 'id=123e4567-e89b-12d3-a456-426614174000'), ('USERNAME', '<a.b-c>'), ('USER', '<a_b>'),
	('CISCOMAC', '0011.2233.44aa'), ('WINDOWSMAC', '00-11-22-33-44-AA'), ('COMMONMAC', '00:11:22:33:44:aa'),
	('MAC', 'at 00:11:22:33:44:aa'), ('IPV4', '256.1.1.1 10.0.0.255'), ('IPV6', '[2001:db8::8:1]'), ('IPV6', '[::]'),
	('IPV6', '[1:2:3:4:5:6:7:8]'), ('IPV6', '[::ffff:10.0.0.1]'), ('IPV6', 'fe80::1%eth0 up'), ('IPV6', '09:05:01'),
	('IP', 'to 10.0.0.1'), ('HOSTNAME', '<a-1.example.org>'), ('HOST', '<db>'), ('IPORHOST', '<10.0.0.1>'),
	('HOSTPORT', 'to db.example.org:5432'), ('UNIXPATH', 'in /var/a\ b.log now'), ('WINPATH', 'in C:\a\b.log'),
	('PATH', 'in /tmp'), ('TTY', 'on /dev/pts/12'), ('URIPROTO', 'svn+ssh:'), ('URIHOST', '//a.org:80/'),
	('URIPATH', 'GET /a/b.c?d'), ('URIPARAM', '/a?b=1&c[]=2 x'), ('URIPATHPARAM', 'GET /a?b=1 x'),
	('URI', 'see https://ann:pw@a.org:8/b?c=1 now'), ('YEAR', '2025'), ('MONTH', 'Marching March'), ('MONTHNUM', '03'),
	('MONTHNUM2', '12'), ('MONTHDAY', '31'), ('DAY', 'on Tuesday'), ('HOUR', '23'), ('MINUTE', '59'), ('SECOND', '59,123'),
	('TIME', 'at 9:05:60'), ('TZ', 'in PDT'), ('DATE_US', '12/31/2025'), ('DATE_EU', '31.12.25'), ('DATE', '31.12.2025'),
	('DATESTAMP', '12/31/25 23:59:01'), ('ISO8601_TIMEZONE', '+05:30'), ('ISO8601_SECOND', '01.5'),
	('TIMESTAMP_ISO8601', 'at 2025-12-31T23:59:01.5Z'), ('DATESTAMP_RFC822', 'Fri Mar 7 2025 09:05:01 UTC'),
	('DATESTAMP_RFC2822', 'Fri, 7 Mar 2025 09:05:01 +0100'), ('DATESTAMP_OTHER', 'Fri Mar 7 09:05:01 EST 2025'),
	('DATESTAMP_EVENTLOG', '20250307090501'), ('HTTPDATE', '[07/Mar/2025:09:05:01 -0700]'), ('LOGLEVEL', '[WARNING]'),
	('PROG', 'postfix/smtpd:'), ('SYSLOGTIMESTAMP', 'Mar  7 09:05:01 db'), ('SYSLOGPROG', 'sshd[42]:'),
	('SYSLOGHOST', '<db>'), ('SYSLOGFACILITY', 'a <4.6>'), ('SYSLOGBASE', 'Mar  7 09:05:01 db sshd[42]: bye'),
	('MESSAGESLOG', 'Mar  7 09:05:01 db cron: bye')
) AS cases(name, subject);

SELECT * FROM ppl($$source=lines | grok line '%{NUMBR:n}'$$);
SELECT * FROM ppl($$source=lines | grok line '%{INT:n'$$);
SELECT * FROM ppl($$source=lines | grok line '%{A=%{A}}'$$);
SELECT * FROM ppl($$source=lines | grok line '%{INT:n:money}'$$);
SELECT * FROM ppl($$source=lines | grok line '(%{INT:n}'$$);
SELECT * FROM ppl($$source=lines | grok line ' '$$);
\set VERBOSITY sqlstate
SELECT * FROM ppl.json(format('source=lines | grok line "%s"', repeat('%{URI}', 1000)));
\set VERBOSITY default

DROP TABLE lines;
DROP SCHEMA t_grok;
