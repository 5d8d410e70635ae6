"""Live classes and homework. docs/classes.md describes them."""
