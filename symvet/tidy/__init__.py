"""Terms as their author would write them: in her parameters and definitions, factored, and with powers recombined.

Nothing here is trusted. Whoever prints one of these terms has the checker prove that it equals the original.

    parameters.worked_out   probabilities, in what the assumptions set the table entries to
    shortest.factored       a product of irreducible factors, each written briefly
    shortest.shortest       the briefest form that is found
    powers.recombined       a^2 a^(n - 2) as a^n

This file imports nothing, since the workers load `symvet.tidy.algebra`.
"""
