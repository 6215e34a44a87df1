BALLS = {"sin": lambda t: t.sin(), "cos": lambda t: t.cos()}
