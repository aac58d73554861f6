"""Tokenizers that only a file gives: `load_tokenizer` makes them, and no lesson shows them."""
