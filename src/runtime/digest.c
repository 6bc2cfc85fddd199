/*
 * digest.c
 *	  Digests of strings, taken of their UTF-8 whatever the database's encoding.
 */
#include "postgres.h"

#include "common/cryptohash.h"
#include "common/md5.h"
#include "common/sha1.h"
#include "common/sha2.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/pg_crc.h"

#include "runtime/letters.h"

#define BYTES_BETWEEN_INTERRUPTS (1024 * 1024)

static bool
feed(pg_cryptohash_ctx *hash, PplSlice s)
{
	for (size_t size; s.start < s.end; s.start += size)
	{
		CHECK_FOR_INTERRUPTS();
		size = Min(s.end - s.start, BYTES_BETWEEN_INTERRUPTS);
		if (pg_cryptohash_update(hash, (const uint8 *) s.start, size) < 0)
			return false;
	}
	return true;
}

static text *
hex_digest(const text *value, pg_cryptohash_type algorithm, int length)
{
	PplSlice s = ppl_utf8(ppl_slice(value));
	pg_cryptohash_ctx *hash = pg_cryptohash_create(algorithm);
	uint8 digest[PG_SHA512_DIGEST_LENGTH];
	char hex[2 * PG_SHA512_DIGEST_LENGTH];

	if (pg_cryptohash_init(hash) < 0 || !feed(hash, s) || pg_cryptohash_final(hash, digest, length) < 0)
		ereport(ERROR, errcode(ERRCODE_EXTERNAL_ROUTINE_EXCEPTION),
				errmsg("could not compute a digest: %s", pg_cryptohash_error(hash)));
	pg_cryptohash_free(hash);
	return cstring_to_text_with_len(hex, (int) hex_encode((const char *) digest, length, hex));
}

PG_FUNCTION_INFO_V1(ppl_md5);
Datum
ppl_md5(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(hex_digest(PG_GETARG_TEXT_PP(0), PG_MD5, MD5_DIGEST_LENGTH));
}

PG_FUNCTION_INFO_V1(ppl_sha1);
Datum
ppl_sha1(PG_FUNCTION_ARGS)
{
	PG_RETURN_TEXT_P(hex_digest(PG_GETARG_TEXT_PP(0), PG_SHA1, SHA1_DIGEST_LENGTH));
}

static pg_cryptohash_type
sha2_algorithm(int bits)
{
	switch (bits)
	{
		case 224:
			return PG_SHA224;
		case 256:
			return PG_SHA256;
		case 384:
			return PG_SHA384;
		case 512:
			return PG_SHA512;
		default:
			ereport(ERROR, errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg("SHA-2 has no digest of %d bits", bits),
					errhint("Use 224, 256, 384 or 512."));
	}
}

PG_FUNCTION_INFO_V1(ppl_sha2);
Datum
ppl_sha2(PG_FUNCTION_ARGS)
{
	int bits = PG_GETARG_INT32(1);

	PG_RETURN_TEXT_P(hex_digest(PG_GETARG_TEXT_PP(0), sha2_algorithm(bits), bits / BITS_PER_BYTE));
}

PG_FUNCTION_INFO_V1(ppl_crc32);
Datum
ppl_crc32(PG_FUNCTION_ARGS)
{
	PplSlice s = ppl_utf8(ppl_slice(PG_GETARG_TEXT_PP(0)));
	pg_crc32 crc;

	INIT_TRADITIONAL_CRC32(crc);
	COMP_TRADITIONAL_CRC32(crc, s.start, s.end - s.start);
	FIN_TRADITIONAL_CRC32(crc);
	PG_RETURN_INT64(crc);
}
