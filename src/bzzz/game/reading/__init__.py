"""Reading files as people write them."""
