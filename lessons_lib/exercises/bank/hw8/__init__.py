"""The exercises of homework 8: conversations and constraints."""
