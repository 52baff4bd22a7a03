"""The `kq` command."""
