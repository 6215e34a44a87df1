"""The sine and cosine of an angle in radians, and pi."""
