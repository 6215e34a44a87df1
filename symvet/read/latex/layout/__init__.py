"""A formula as it looks: atoms, rows, relations and remarks."""
