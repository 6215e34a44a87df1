"""Signs, absolute values, and the least and greatest of several numbers or over a range."""
