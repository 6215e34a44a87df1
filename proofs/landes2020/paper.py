"""The paper: its contents, the model in words, and what a reader of the audit should know."""

from symvet import Latex, Paper

ARITIES = (3, 4)


def carried_over(theorem: int, arity: int) -> str:
    return f"Proposition 5 (Theorem {theorem} at arity {arity})"


paper = Paper(
    "Variety of Evidence: the appendices",
    source="J. Landes, Variety of Evidence, Erkenntnis 85, 183–223 (2020), doi:10.1007/s10670-018-0024-6",
    contents={
        "Proofs of Main Results": [
            "Proposition 1", "Proposition 4", "Theorem 1", "Theorem 2", "Corollary 3", "Proposition 2", "Proposition 3",
        ],
        "High Arity Variables": ["Proposition 5", *(carried_over(t, arity) for arity in ARITIES for t in (1, 2))],
        "Notes": ["Note 8", "Note 12"],
    },
    zero_log_zero=True,
)  # fmt: skip

paper.prose(
    Latex(
        r"The model is a Bayesian network. The hypothesis variable $H$ is the parent of each consequence variable "
        r"$C_j$, and each item of evidence has one consequence as its only parent. We write $|C_j|$ for the number of "
        r"items on $C_j$, and $\vec{f}$ for all evidence on consequences other than those in question. For a variable "
        r"with two values, $c^1$ is $c$ and $c^0$ is $\bar{c}$. Every entry of a probability table lies strictly "
        r"between 0 and 1, unless a result sets it to one of these values. Logarithms are natural, and "
        r"$0 \cdot \log(0) := 0$."
    )
)
paper.prose(
    Latex(
        r"Two bodies of evidence are compared. Under Condition~A, $\mathcal{E}'$ adds to $\mathcal{E}$ one item $e_1$ "
        r"on a consequence that has no other evidence. Under Condition~B, $\mathcal{E}'$ arises from $\mathcal{E}$ "
        r"when the last item $e_{|C_1|}$ on $C_1$ is replaced by an item $e'_{|C_1|}$ on $C_2$; here $|C_1| \ge 1$ and "
        r"$|C_2| \ge 0$. Equations (4) and (10) are those of the main text."
    )
)

paper.remark(
    "Only the notes and appendices of the paper were available, not its main text. The model is therefore partly "
    "inferred: the network from (16), Conditions A and B and the ceteris paribus conditions from the proofs and from "
    "note 15, and (4), (10) and (13) from the way in which the proofs cite them."
)
paper.remark("The slips listed here are those of the publisher's web version. The printed journal may differ from it.")
paper.remark(
    "Proposition 5 speaks of Corollaries 1 and 2, which are not in the appendix and so were not checked. Under its "
    "name stand its display, for every finite arity, and Theorems 1 and 2 at arities 3 and 4."
)
paper.remark(
    "All evidence on other consequences is modelled as one event that depends on the hypothesis alone. Every "
    "posterior is derived from the network, so the first line of each calculation is checked like any other."
)
