from symvet.document.terms import Apply

DERIVATIVES = {"sin": lambda u: (Apply("cos", (u,)),), "cos": lambda u: (-Apply("sin", (u,)),)}
