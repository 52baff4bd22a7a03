"""The protocol's compiled code. It has a package to itself, so that an edit to the rest recompiles nothing."""
