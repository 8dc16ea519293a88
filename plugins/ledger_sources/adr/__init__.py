"""Decision records. `detection` is cheap to import; the rest loads when a file is parsed."""
