"""Files into tokens, with macros expanded and inputs followed."""
