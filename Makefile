EXTENSION = ppl
MODULE_big = ppl
OBJS = $(patsubst %.c,%.o,$(wildcard src/*.c src/*/*.c))
DATA_built = ppl--1.0.sql

PG_CPPFLAGS = -Isrc -MMD -MP
SHLIB_LINK = -lpcre2-8 -lm
EXTRA_CLEAN = $(OBJS:.o=.d)

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=ppl --encoding=UTF8 --no-locale

# Our plans are never JIT-compiled, so bitcode would go unused.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(shell $(PG_CONFIG) --pgxs)
include $(PGXS)

ppl--1.0.sql: src/ppl.sql $(sort $(wildcard src/*/*.sql))
	cat $^ >$@

-include $(OBJS:.o=.d)
