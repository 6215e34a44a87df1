"""The words of a derivation that state no fact beyond its formulas, or only one that is read elsewhere.

Any other word may state one. So a word that is missing here can only make a verdict more careful.
"""

from __future__ import annotations

import re

from symvet.read.latex.source.lazy import remembered

_GRAMMAR = """
a an the this that these those such it its they their them we us our let is are be been being was were has have having
can may must will shall do does of in on at to by for from with into as and or but if then so thus hence therefore
consequently whence since because where when while which whose also now next first second third last finally further
furthermore moreover again here there above below following previous latter former both two three all any each every
some given similarly likewise analogously clearly indeed just simply directly together well respectively respect
particular general addition order means virtue i e g th
"""
_VERBS = """
add appl assum calculat cancel collect combin complet comput conclud consider continu deduc defin denot deriv
differentiat distribut divid establish evaluat exist expand express extend factor factoris factoriz follow get gett
giv hold impl insert integrat introduc invok lead multipl not observ obtain plug plugg prov pull put putt rearrang
recall reduc regroup remember replac represent rewrit satisf see set sett show simplif solv split splitt stand start
stat substitut subtract sum summ suppos tak us verif writ yield becom find arriv
"""
_NOUNS = """
algebra argument bracket calculation case chain claim computation corollary definition denominator derivation equation
equality expression fact form formula fraction hand identity inequality law left lemma line numerator part proof
property proposition relation relationship result right rule side step term theorem way number real scalar integer
constant parameter coefficient value quantity function derivative integral limit product quotient ratio difference
exponent logarithm log power root variable random expectation expected mean variance covariance correlation moment
linearity additivity bilinearity total iterated tower probability density mass distribution joint conditional bayes
posterior likelihood entropy information mutual divergence vector matrix matrices transpose trace dimensional
estimator
"""
_ADJECTIVES = """
arbitrary positive negative nonnegative strictly finite greater larger less smaller than exceeds between discrete
continuous independent uncorrelated partial simple elementary straightforward basic usual desired written rewritten
shown seen taken found
"""
_WORDS = frozenset(f"{_GRAMMAR} {_NOUNS} {_ADJECTIVES}".split())
_STEMS = frozenset(_VERBS.split())
_ENDINGS = ("", "e", "s", "es", "ed", "ing", "y", "ies", "ied", "ying")
_IDIOMS = re.compile(
    r"\bone (?=(can|may|has|gets|obtains|finds|sees)\b)|\bcompleting the square\b|['’]s\b|\bthan or equal\b"
    r"|\b(equal|equivalent) to\s*$|\b(row|column) (?=vector)|\bnon-(?=negative|positive)"
)


def unread_in(words: str) -> list[str]:
    """`words` are in lower case."""
    return [
        word
        for word in re.findall(r"[^\W\d_]+", _IDIOMS.sub("", words.replace(" that of", " alike")))
        if not _is_known(word)
    ]


@remembered
def _is_known(word: str) -> bool:
    singular = word[:-3] + "y" if word.endswith("ies") else word.removesuffix("s")
    is_verb = word != "not" and any(word.endswith(end) and word.removesuffix(end) in _STEMS for end in _ENDINGS)
    return is_verb or word in _WORDS or singular in _WORDS
