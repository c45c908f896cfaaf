"""The routes, by subject. docs/api.md describes them."""
