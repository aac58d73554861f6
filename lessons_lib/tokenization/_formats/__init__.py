"""Reading the files of tokenizers. `loading` hands each to the reader of its kind."""
