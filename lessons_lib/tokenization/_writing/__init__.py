"""Writing a tokenizer.json that Hugging Face tokenizers reads to the same ids."""
