"""What each formula is for: a definition, a hypothesis or a claim, by its wording and the directives."""
