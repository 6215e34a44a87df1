"""All that was read, as a document."""
