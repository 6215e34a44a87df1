"""What `explore` found, for the terminal, as JSON, as LaTeX, as a proof file and as a picture."""
