from symvet.document.terms import Apply

DERIVATIVES = {"log": lambda u: (1 / u,), "exp": lambda u: (Apply("exp", (u,)),)}
