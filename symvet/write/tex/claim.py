"""One claim with its proof, or with what is wrong with it, as a LaTeX file."""

from __future__ import annotations

import jinja2

from symvet.document.structure import Claim, Document, Theorem
from symvet.results.proof import Proof
from symvet.results.result import Result
from symvet.write import phrases
from symvet.write.findings import step_finding
from symvet.write.setting import settings
from symvet.write.tex.page import Page
from symvet.write.tex.proof import proof_body
from symvet.write.tex.rendering import rendered


def proof_file(result: Result, proof: Proof | None, engine: jinja2.Environment) -> bytes:
    step = result.step
    theorem = Theorem("Claim", step.context, step.place, (Claim(step.claim, step.context, step.place),))
    (setting,) = settings(Document("", (theorem,)), [theorem], brief=False)
    names = {"result": result, "setting": setting, "finding": step_finding(result)}
    return rendered(engine, "proof.tex", **names, proof=proof, body=proof_body, fitted=Page, phrases=phrases)
