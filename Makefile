EXTENSION = ppl
MODULE_big = ppl
OBJS = $(patsubst %.c,%.o,$(wildcard src/*.c src/*/*.c))
DATA = ppl--1.0.sql

PG_CPPFLAGS = -Isrc -MMD -MP
SHLIB_LINK = -lpcre2-8 -lunistring -lm
EXTRA_CLEAN = $(OBJS:.o=.d) .built-for

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --load-extension=ppl --encoding=UTF8 --no-locale

# Our plans are never JIT-compiled, so bitcode would go unused.
override with_llvm = no

PG_CONFIG ?= pg_config
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))

ifdef PGXS
include $(PGXS)
# conda's PostgreSQL names a compiler that is seldom installed, and a warning and a header that only it has.
ifeq ($(shell command -v $(firstword $(shell $(PG_CONFIG) --cc))),)
CC = gcc
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS)) -idirafter scripts/include
endif
# Calls between our own files need not go through the dynamic linker's table.
ifeq ($(PORTNAME),linux)
override CFLAGS += -fno-semantic-interposition
SHLIB_LINK += -Wl,-Bsymbolic-functions
endif
else
all install installcheck clean:
	$(error $(PG_CONFIG) finds no PGXS: install PostgreSQL's server headers, or run "make test", which does)
endif

# Objects built for one PostgreSQL are useless to another.
$(OBJS): .built-for
.built-for: FORCE
	@echo '$(VERSION) $(includedir_server)' | cmp -s - $@ || echo '$(VERSION) $(includedir_server)' >$@

-include $(OBJS:.o=.d)

# These install what they lack, and run on a throwaway server.
demo:
	@scripts/with-server demo/run
test:
	@scripts/with-server scripts/test
bench:
	@scripts/dependencies python3 >/dev/null
	@scripts/with-server -c shared_buffers=4GB -c work_mem=64MB bench/run $(BENCH_OPTS)
docs:
	@scripts/with-server test/docs --write
lint:
	@scripts/lint
test-drivers:
	@PG_CONFIG=$$(scripts/dependencies python3-psycopg python3-pyodbc odbc-postgresql libpostgresql-jdbc-java \
		$$(command -v javac >/dev/null || echo default-jdk-headless) npm pgbouncer) && export PG_CONFIG && test/drivers/run
test-dialects:
	@scripts/with-server scripts/with-engines test/dialects postgresql spark mysql $(OPTS)
test-load:
	@scripts/dependencies python3 >/dev/null
	@scripts/with-server -c autovacuum=off -c max_worker_processes=16 -c max_parallel_workers=16 \
		sh -c 'test/load/answers $(LOAD_OPTS) && test/load/leaks $(MEMORY_OPTS)'
test-upgrade:
	@test/release/upgrade
test-packages:
	@PG_CONFIG=$$(scripts/dependencies git python3 pgxnclient) && export PG_CONFIG && test/release/packages

# The long checks of docs/checks.md
ENTRY_TESTS = arguments dynamic positions
CORPUS = $(abspath ../shared/conformance)
CHECKED = bash -c 'scripts/test; status=$$?; [ ! -d $(CORPUS) ] || \
	$(CORPUS)/run --quiet --skip $(CORPUS)/on-purpose.tsv --min-pass 99 && exit $$status'
test-assertions:
	@scripts/checked assertions $(CHECKED)
	@scripts/checked assertions env PGOPTIONS='-c debug_discard_caches=1' make -s installcheck REGRESS='$(ENTRY_TESTS)'
test-sanitizers:
	@scripts/checked sanitizers $(CHECKED)
test-generated:
	@scripts/with-server test/generated --queries 1000000 --mutations 20 $(OPTS)
test-limits:
	@ulimit -d 1048576 && scripts/with-server test/long/limits $(OPTS)
fuzz:
	@scripts/checked fuzzer test/long/fuzz $(OPTS)

# Packages of the last commit
RELEASE = ppl-$(shell sed -n '/"version"/{s/[^0-9.]//gp;q;}' META.json)
ARCHIVE = $(RELEASE).zip
dist:
	git archive --format=zip --prefix=$(RELEASE)/ --output=$(ARCHIVE) HEAD
deb:
	@scripts/deb

.PHONY: test-assertions test-sanitizers test-generated test-limits fuzz
.PHONY: demo test test-drivers test-dialects test-load test-upgrade test-packages bench docs lint dist deb FORCE
