"""Keys, the tokens made from them, and what each token allows."""
