"""Each connection is an open file, and a shell starts a program with room for as few as 256."""

import contextlib
import sys

# The most that macOS allows: two thousand tables of five.
MAX_OPEN_FILES = 10_240


def allow_many_files() -> int:
    """Raises this process's limit if it may, and says how many files to count on."""
    allowed = MAX_OPEN_FILES
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        if soft != resource.RLIM_INFINITY:
            wanted = max(soft, MAX_OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, MAX_OPEN_FILES))
            allowed = soft
            with contextlib.suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                allowed = wanted
    return allowed
