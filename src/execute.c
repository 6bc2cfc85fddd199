/*
 * execute.c
 *	  Running a planned statement to its end, under the active snapshot.
 */
#include "postgres.h"

#include "executor/executor.h"
#include "utils/snapmgr.h"

#include "compat.h"
#include "execute.h"

void
ppl_execute(PlannedStmt *statement, const char *text, DestReceiver *receiver, QueryEnvironment *environment)
{
	QueryDesc *execution =
		CreateQueryDesc(statement, text, GetActiveSnapshot(), InvalidSnapshot, receiver, NULL, environment, 0);

	ExecutorStart(execution, 0);
	ExecutorRun(execution, ForwardScanDirection, 0);
	ExecutorFinish(execution);
	ExecutorEnd(execution);
	FreeQueryDesc(execution);
}
