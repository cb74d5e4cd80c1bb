"""The sizes past which input is refused or skipped by name, so that no single input can stall a call."""

KB = 1024
MB = 1024 * KB

SOURCE_FILE_BYTES = 2 * MB
TEXT_FIELD_BYTES = 100 * KB
CLAIMS_PER_CALL = 200
QUERY_BYTES = 100 * KB
IMPORT_BYTES = 200 * MB
CHECKPOINT_FILE_BYTES = 50 * MB
