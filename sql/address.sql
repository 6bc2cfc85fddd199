-- IP addresses.
CREATE SCHEMA t_address;
SET search_path = t_address, public;
\pset null '∅'
CREATE TABLE one AS SELECT;
CREATE TABLE hits (ip inet, written text);
INSERT INTO hits VALUES ('10.0.0.7', '10.0.0.7'), ('::ffff:10.0.1.1', ' 10.0.1.1 '), ('::1', '0:0:0:0:0:0:0:1'),
	('::ffff:1234', '::FFFF:1234'), ('2001:db8::1', '2001:0DB8::0001'), ('192.0.2.1', '::ffff:192.0.2.1'), (NULL, NULL);

-- An IPv4 address is the same as its mapped form, and sorts there.
SELECT * FROM ppl($$source=hits | sort ip | eval s = cast(ip as string), t = cast(cast(written as ip) as string), a = ip = '10.0.1.1', b = ip != '::ffff:10.0.0.7', c = ip > '10.0.0.7', d = ip in ('::1', '10.0.1.1') | fields - ip, written$$);
SELECT * FROM ppl($$source=hits | sort ip | eval a = cidrmatch(ip, '10.0.0.0/16'), b = cidrmatch(written, '2001:db8::/32'), c = cidrmatch(ip, '10.0.0.7'), d = cidrmatch(ip, '::ffff:10.0.0.9/120') | fields - ip$$);
SELECT * FROM ppl($$source=one | eval a = cast('10.0.0' as ip)$$);
SELECT * FROM ppl($$source=one | eval a = cidrmatch('10.0.0.1', '10.0.0.0/33')$$);

-- geoip takes the narrowest network.
CREATE TABLE networks (network cidr, country text, city text, asn int);
INSERT INTO networks VALUES ('10.0.0.0/8', 'NL', NULL, 64500), ('10.0.0.0/24', 'NL', 'Delft', 64501), ('2001:db8::/32', 'DE', 'Bonn', NULL);
SELECT * FROM ppl($$source=one | eval a = geoip('city', '10.0.0.1')$$);
SET ppl.geoip_table = networks;
SELECT * FROM ppl($$source=hits | sort ip | eval place = geoip('city', written), city = geoip('city', ip, 'city, asn') | fields - ip$$);
ALTER TABLE networks ADD datasource text DEFAULT 'city';
SELECT * FROM ppl($$source=one | eval a = geoip('city', '10.0.0.1', 'city'), b = geoip('other', '10.0.0.1', 'city')$$);
SELECT * FROM ppl($$source=hits | eval a = geoip('city', ip, written)$$);
SELECT * FROM ppl($$source=one | eval a = geoip('10.0.0.1')$$);
SET ppl.geoip_table = hits;
SELECT * FROM ppl($$source=one | eval a = geoip('city', '10.0.0.1')$$);

SET client_min_messages = warning;
DROP SCHEMA t_address CASCADE;
