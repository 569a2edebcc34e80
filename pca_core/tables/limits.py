"""How big a table may be."""

MAX_FILE_BYTES = 200 * 1024**2
