"""The sizes past which input is refused or skipped by name, so that no single input can stall a call."""

KB = 1024
MB = 1024 * KB

SOURCE_FILE_BYTES = 2 * MB
TEXT_FIELD_BYTES = 100 * KB
CLAIMS_PER_CALL = 200
QUERY_BYTES = 100 * KB
IMPORT_BYTES = 200 * MB
CHECKPOINT_FILE_BYTES = 50 * MB

# What work on one file may take: a fixed part, which covers loading a grammar, and a part for its size.
PARSE_CPU_S = 2.5
PARSE_CPU_S_PER_MB = 6.0
PARSE_MEMORY_BYTES = 250 * MB
PARSE_MEMORY_PER_BYTE = 250
