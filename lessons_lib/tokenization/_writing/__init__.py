"""How a tokenizer.json spells things: bytes, regular expressions, and a whole tokenizer."""
