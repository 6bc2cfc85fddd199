/*
 * execute.h
 *	  Running a statement inside the one that is being analysed or executed.
 */
#ifndef PPL_EXECUTE_H
#define PPL_EXECUTE_H

#include "nodes/plannodes.h"
#include "tcop/dest.h"
#include "utils/queryenvironment.h"

/* Send all of its rows to the receiver.  "environment" may be NULL. */
extern void ppl_execute(PlannedStmt *statement, const char *text, DestReceiver *receiver,
						QueryEnvironment *environment);

#endif
