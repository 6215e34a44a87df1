"""The vocabulary of LaTeX mathematics: each spelling of a sign, and the one spelling that the reader works with."""

from __future__ import annotations

from symvet import theories
from symvet.document.latex.names import GREEK
from symvet.document.structure import Connective


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


def _spellings(**signs: str) -> dict[str, str]:
    return {spelling: text.split()[0] for text in signs.values() for spelling in text.split()}


DISPLAYS = _words(
    """equation align alignat flalign eqnarray multline gather displaymath dmath IEEEeqnarray xalignat xxalignat
    subeqnarray empheq numcases subnumcases darray dseries mathpar"""
)
DISPLAYS_WITH_COLUMNS = _words("alignat xalignat xxalignat alignedat array subarray IEEEeqnarray empheq")
ROWS = _words("aligned alignedat split gathered multlined array subarray") | DISPLAYS - {"numcases", "subnumcases"}
THEOREMS = _words("theorem lemma proposition corollary claim fact conjecture observation result")
SHORT_THEOREMS = {"thm": "theorem", "lem": "lemma", "prop": "proposition", "cor": "corollary", "defn": "definition"}
STIPULATIONS = _words("definition assumption axiom hypothesis condition postulate notation convention")
ASIDES = _words("example exercise problem remark solution note")

LISTS = _words("enumerate itemize description compactenum inparaenum")
ITEM, LIST_END = "•", "◦"
"""These stand in the prose for the start of an item, and for a place where no list goes on."""

CANONICAL = _spellings(
    le=r"\le \leq \leqslant \leqq ≤ ⩽ ≦",
    ge=r"\ge \geq \geqslant \geqq ≥ ⩾ ≧",
    ne=r"\ne \neq ≠",
    lt=r"< \lt",
    gt=r"> \gt",
    approx=r"\approx ≈",
    define=r":= \coloneqq \coloneq \triangleq \defeq \eqdef ≔ ≜ ≝",
    defined=r"=: \eqqcolon ≕",
    equiv=r"\equiv ≡",
    iff=r"\iff \Leftrightarrow \Longleftrightarrow \leftrightarrow \longleftrightarrow ⇔ ⟺ ↔",
    implies=r"\implies \Rightarrow \Longrightarrow ⇒ ⟹",
    converse=r"\impliedby \Leftarrow \Longleftarrow ⇐ ⟸",
    to=r"\to \rightarrow \longrightarrow →",
    minus="- − – ‐ ‑",
    dot=r"\cdot \cdotp * \ast · ⋅ ∙ ∗",
    times=r"\times ×",
    solidus=r"/ \div \slash ÷ ∕ ⁄",
    bar=r"| \mid \vert ∣",
    negation=r"\neg \lnot ¬",
    tilde=r"\sim ∼",
    conjunction=r"\land \wedge \cap \& ∧ ∩",
    disjunction=r"\lor \vee \cup ∨ ∪",
    dots=r"\ldots \dots \cdots \dotsc \dotsb \dotsm \dotso … ⋯",
    sum=r"\sum ∑",
    product=r"\prod ∏",
    member=r"\in ∈",
    every=r"\forall ∀",
    infinity=r"\infty ∞",
    propto=r"\propto ∝",
    opening=r"[ \lbrack",
    closing=r"] \rbrack",
    left_brace=r"\{ \lbrace",
    right_brace=r"\} \rbrace",
    fraction=r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac",
    binomial=r"\binom \dbinom \tbinom",
    norm=r"\| \Vert \parallel ‖ ∥",
    integral=r"\int ∫",
    partial=r"\partial ∂",
    nabla=r"\nabla ∇",
    either_sign=r"\pm ±",
    other_sign=r"\mp ∓",
    left_angle=r"\langle ⟨",
    right_angle=r"\rangle ⟩",
    root=r"\sqrt √",
    overline=r"\bar \overline \widebar",
    hat=r"\hat \widehat",
    wave=r"\tilde \widetilde",
    prime=r"' ′ ’ \prime",
    bold=r"\mathbf \boldsymbol \bm \pmb",
    blackboard=r"\mathbb \Bbb \mathds \mathbbm",
    row=r"\\ \cr \tabularnewline",
    colon=r": \colon",
    ell=r"\ell ℓ",
    epsilon=r"\epsilon ϵ",
    phi=r"\phi ϕ",
    mu=r"\mu µ",
    independent=r"\perp \Perp \upmodels \Vbar ⟂ ⫫",
    therefore=r"\therefore ∴",
) | {letter: "\\" + name for letter, name in GREEK.items()}

LETTERS = frozenset("\\" + name for name in GREEK.values()) | _words(
    r"""\varepsilon \vartheta \varphi \varrho \varpi \varkappa \varsigma \ell \hbar \imath \jmath \aleph \eth \wp
    \varGamma \varDelta \varTheta \varLambda \varXi \varPi \varSigma \varPhi \varPsi \varOmega \digamma"""
)
ACCENTS = _words(r"\bar \hat \tilde \vec \dot \ddot \check \breve \acute \grave \mathring \underline \widecheck")
WORD_FONTS = _words(r"\mathrm \mathit \mathsf \mathtt \mathnormal \operatorname \mathup")
SYMBOL_FONTS = _words(r"\mathcal \mathbb \mathbf \mathfrak \mathscr")
FONT_SWITCHES = {r"\rm": r"\mathrm", r"\it": r"\mathit", r"\sf": r"\mathsf", r"\cal": r"\mathcal", r"\bf": r"\mathbf"}
TEXTS = _words(r"\text \mbox \hbox \textrm \textit \textbf \textsf \textnormal \textup \textsc \texttt \emph")
INTERTEXTS = _words(r"\intertext \shortintertext \noalign")
REFERENCES = _words(r"\ref \eqref \cref \Cref \autoref \cite \citep \citet")
TRANSPARENT = _words(
    r"""\ensuremath \boxed \mathop \mathbin \mathrel \mathord \mathopen \mathclose \mathinner \smash \lefteqn \substack
    \mathclap \mathllap \mathrlap \shoveleft \shoveright \displaylines \eqalign"""
)
SILENT = _words(
    r"""\displaystyle \textstyle \scriptstyle \scriptscriptstyle \limits \nolimits \nonumber \notag \! \allowbreak
    \relax \qedhere \qed \strut \mathstrut \xspace \protect \displaybreak \nobreak \small \footnotesize \scriptsize
    \tiny \normalsize \large \Large \hline \/ \negthinspace \negmedspace \IEEEnonumber \IEEEyesnumber \MoveEqLeft"""
) | frozenset("\u200b\u2060\u2061\u2062\ufeff\u00ad")
SILENT_WITH_ARGUMENT = _words(r"\label \color \vspace \vphantom \textcolor \mathcolor \footnote \index \symvetflag")
KERNS = _words(r"\kern \mkern \hskip \mskip")
BOXES = {r"\fbox": 0, r"\colorbox": 1, r"\scalebox": 1, r"\resizebox": 2}
"""Each has this many arguments before the text that it holds."""
STROKES = _words(r"\cancel \bcancel \xcancel \sout")
SPACES = _words(r"\, \; \: \> ~ \thinspace \medspace \thickspace \enspace \space") | {"\\ "}
GAPS = _words(r"\quad \qquad \hfill")
GAPS_WITH_ARGUMENT = _words(r"\hspace \phantom \hphantom \mspace")
SIZES = {
    f"\\{size}{side}": {"l": "left", "r": "right"}.get(side, "")
    for size in ("big", "Big", "bigg", "Bigg")
    for side in ("l", "r", "m", "")
} | {r"\left": "left", r"\right": "right", r"\mleft": "left", r"\mright": "right", r"\middle": ""}
SIDED_BARS = {r"\lvert": "left", r"\rvert": "right", r"\lVert": "left", r"\rVert": "right"}
MATRICES = _words("matrix pmatrix bmatrix Bmatrix smallmatrix psmallmatrix bsmallmatrix array vmatrix Vmatrix")

LABELS = (
    "*",
    "**",
    "+",
    "-",
    r"\star",
    r"\dagger",
    r"\circ",
    r"\star\star",
    r"\star \star",
    r"\bullet",
    r"\sharp",
    r"\flat",
)
TRANSPOSES = _words(r"\top \intercal \mathsf{T} \mathtt{T} \mathbf{T}")
BRACKETS = {"(": ")", "[": "]", r"\{": r"\}"}
CLOSERS = frozenset(BRACKETS.values())
JOINTS = {r"\cdot": ".", r"\times": "x", "/": "/"}
FUNCTIONS = {
    word: name for name, f in theories.FUNCTIONS.items() if f.arity in (1, None) and f.is_reserved for word in f.words
}

# What is known of the notation that is read as opaque pieces: only where a piece ends, and whether it is a number.
FENCES = {r"\langle": r"\rangle", r"\lfloor": r"\rfloor", r"\lceil": r"\rceil"}
INTEGRALS = {r"\int": 1, r"\oint": 1, r"\iint": 2, r"\iiint": 3}
MOMENTS = _words(r"E \mathbb{E} \mathbf{E} \mathsf{E} \mathbb{V} Var var Cov cov Corr corr Cor cor Bias Skew sd SD")
MATRIX_OPERATORS = _words("tr Tr trace det diag rank vec adj")
BINDERS = _words(
    r"""lim limsup liminf plim sup inf min max arg argmin argmax esssup \bigcup \bigcap \bigvee \bigwedge \bigoplus
    \bigotimes \coprod \nabla \partial"""
)
NAMED_OPERATORS = _words(
    """lim limsup liminf sup inf arg det dim deg ker gcd lg sin cos tan cot sec csc sinh cosh tanh coth arcsin arccos
    arctan"""
)
OPERATORS = (
    (MOMENTS - {"E"}) | MATRIX_OPERATORS | BINDERS | NAMED_OPERATORS | _words(r"logit expit erf Re Im \Re \Im \#")
)
OPERATOR_LETTERS = _words(r"E \Delta")
"""These are operators, unless the paper uses them as numbers."""
ORDERS = _words(r"O o \mathcal{O} \Theta \Omega poly polylog")
PRODUCTS = _words(r"\circ \otimes \odot \bullet \star \diamond \oslash")
OPERATIONS = _words(r"\oplus \ominus \setminus \backslash \land \lor \bmod \mod \pmod \triangle \uplus \sqcup")
CONSTANTS = _words(r"\emptyset \varnothing \top \bot")
PROBABILITIES = _words(r"P Pr pr Prob prob \mathsf{P} \mathbb{P} \mathbf{P} \mathcal{P} Cr cr")
CREDENCES = _words("Cr cr")

RELATIONS: dict[str, Connective] = {
    "=": "=",
    r"\equiv": "=",
    r"\ne": "!=",
    "<": "<",
    r"\le": "<=",
    ">": ">",
    r"\ge": ">=",
    r"\approx": "~=",
    "sign=": "has the sign of",
}
DEFINING = _words(":= =:")
OTHER_RELATIONS = _words(
    r"""\propto \sim \simeq \cong \doteq \ll \gg \to \in \notin \subset \subseteq \supset \supseteq \lesssim \gtrsim
    \gtrless \lessgtr \gtreqless \lesseqgtr \prec \succ \preceq \succeq \perp \asymp \mapsto \nless \ngtr \nleq \ngeq
    \impliedby \models \vdash ?="""
)
CONNECTIVES: dict[str, Connective] = {r"\iff": "iff", r"\implies": "implies"}
