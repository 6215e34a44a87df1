"""The sort and scope of each name."""
