"""Natural logs, exponentials, and powers whose exponent is not an integer."""
