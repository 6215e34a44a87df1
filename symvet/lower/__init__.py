"""Turns a step into obligations: inference in the network, and the rules for sums, products and logs."""
