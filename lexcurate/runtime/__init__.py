"""Where the work runs: this machine's threads or a Dask cluster, and the settings of the process.

threads.py        run steps on several threads, within a limit
memory_limit.py   the memory that each thread may take, and the refusal of a limit
resident.py       how much memory the process holds
executor.py       choose between those threads and a cluster
dask_executor.py  the executor for a cluster
allocator.py      tune the memory allocators of a process that is lexcurate's own
"""
