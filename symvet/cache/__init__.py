"""What one check leaves for the next: the answers of the searches, and never a verdict. docs/commands.md is the manual.

digests    a question as a key, which does not change when its line moves
plain      an answer as JSON, and back
release    the digest of symvet's own code and libraries, which is part of every key
disk       sealed rows in SQLite
store      the cache of a process, and the one that is in use
searches   a runner that replays a job, with the kernel and the evaluator checking what it replays
use        both of those, for the length of one check

A certificate, a factor table or a point is keyed by its obligation. That a search found nothing is keyed by the stages
and the allowed work too: work is counted, so the search would end alike. What SymPy proposed is keyed by the question,
what held in a sketch by its assumptions and premises in order, and a repair by its step with the steps around it or
with the same definitions.
"""
