/*
 * address.c
 *	  IP addresses.
 *
 * To PPL an IPv4 address is the same as its mapped form, ::ffff:1.2.3.4, and
 * has that form's place among IPv6 addresses.  PostgreSQL keeps the two apart.
 */
#include "postgres.h"

#include <sys/socket.h>

#include "utils/builtins.h"
#include "utils/inet.h"

#include "runtime/numeral.h"

static const unsigned char mapped_prefix[12] = {[10] = 0xff, [11] = 0xff};

#define MAPPED_BITS ((int) sizeof(mapped_prefix) * BITS_PER_BYTE)

static inet *
unmapped(inet *address)
{
	inet *plain;

	if (ip_bits(address) < MAPPED_BITS || memcmp(ip_addr(address), mapped_prefix, sizeof(mapped_prefix)) != 0)
		return address;
	plain = palloc0(sizeof(inet));
	ip_family(plain) = PGSQL_AF_INET;
	ip_bits(plain) = ip_bits(address) - MAPPED_BITS;
	memcpy(ip_addr(plain), ip_addr(address) + sizeof(mapped_prefix), ip_addrsize(plain));
	SET_INET_VARSIZE(plain);
	return plain;
}

/* A mapped address becomes IPv4.  A bad one is an error. */
PG_FUNCTION_INFO_V1(ppl_text_to_ip);
Datum
ppl_text_to_ip(PG_FUNCTION_ARGS)
{
	PplSlice s = ppl_trimmed(ppl_slice(PG_GETARG_TEXT_PP(0)));
	char *written = pnstrdup(s.start, s.end - s.start);
	inet *address = palloc0(sizeof(inet));
	int bits;

	ip_family(address) = strchr(written, ':') ? PGSQL_AF_INET6 : PGSQL_AF_INET;
	bits = pg_inet_net_pton(ip_family(address), written, ip_addr(address), -1);
	if (bits < 0 || bits > ip_maxbits(address))
		ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION), errmsg("\"%s\" is not an IP address", written));
	ip_bits(address) = bits;
	SET_INET_VARSIZE(address);
	PG_RETURN_INET_P(unmapped(address));
}

PG_FUNCTION_INFO_V1(ppl_unmapped);
Datum
ppl_unmapped(PG_FUNCTION_ARGS)
{
	PG_RETURN_INET_P(unmapped(PG_GETARG_INET_PP(0)));
}

/* RFC 5952's form.  PostgreSQL's differs where it ends an IPv6 address with an IPv4 one. */
PG_FUNCTION_INFO_V1(ppl_ip_to_string);
Datum
ppl_ip_to_string(PG_FUNCTION_ARGS)
{
	inet *address = unmapped(PG_GETARG_INET_PP(0));
	const unsigned char *tail = ip_addr(address) + sizeof(mapped_prefix);
	char *written = DatumGetCString(DirectFunctionCall1(inet_out, InetPGetDatum(address)));

	if (ip_family(address) == PGSQL_AF_INET6 && strchr(written, '.') && !strchr(written, '/'))
		written = psprintf("::%x:%x", tail[0] << 8 | tail[1], tail[2] << 8 | tail[3]);
	PG_RETURN_TEXT_P(cstring_to_text(written));
}

PG_FUNCTION_INFO_V1(ppl_to_ipv6);
Datum
ppl_to_ipv6(PG_FUNCTION_ARGS)
{
	inet *address = PG_GETARG_INET_PP(0);
	inet *mapped;

	if (ip_family(address) == PGSQL_AF_INET6)
		PG_RETURN_INET_P(address);
	mapped = palloc0(sizeof(inet));
	ip_family(mapped) = PGSQL_AF_INET6;
	ip_bits(mapped) = ip_bits(address) + MAPPED_BITS;
	memcpy(ip_addr(mapped), mapped_prefix, sizeof(mapped_prefix));
	memcpy(ip_addr(mapped) + sizeof(mapped_prefix), ip_addr(address), ip_addrsize(address));
	SET_INET_VARSIZE(mapped);
	PG_RETURN_INET_P(mapped);
}
