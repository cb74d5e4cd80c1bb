"""`icn lsp`: memories in the editor."""
