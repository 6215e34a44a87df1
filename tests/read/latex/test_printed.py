"""What is read is what TeX prints. A macro whose meaning is in doubt is never given one of its meanings."""

import pytest

from symvet.document.steps import document_steps
from symvet.read.latex import read_latex
from symvet.read.latex.source.expansion import Expander


@pytest.fixture
def printed(tmp_path):
    """The characters that a paper comes to, with ? for a macro that is not expanded and ! for a fault."""

    def printed(text, files=(), name="paper.tex"):
        for file, content in {name: text, **dict(files)}.items():
            (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / file).write_text(content, encoding="utf-8")
        marks = {"builtin": "?", "fault": "!"}
        tokens = Expander((tmp_path / name).parent).paper(tmp_path / name)
        return "".join(token.text if token.kind == "char" else marks.get(token.kind, "") for token in tokens)

    return printed


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\def\k{1} $\def\k{2}\k$ \k", "21"),
        (r"\def\k{1} $$\def\k{2}\k$$ \k $\k$$\def\k{3}$\k", "2111"),
        (r"\def\k{1} \(\gdef\k{2}\) \k", "2"),
        (r"\def\k{1} {\global\long\def\k{2}} \k", "2"),
        (r"\def\k{1} \textbf{\def\k{2}} \k", "1"),
        (r"\def\k{1} \providecommand\k{2} \providecommand\j{3} \providecommand\times{4} \k\j\times", "13"),
        (r"\newif\iflong \iflong 1\else 2\fi \longtrue \iflong 3\else 4\fi", "23"),
        (r"\newif\iflong {\longtrue} \iflong 1\fi {\global\longtrue} \iflong 2\fi", "2"),
        (r"\newif\iflong \unless\iflong 1\else 2\fi", "1"),
        (r"\newif\iflong \newcommand\extra[1]{\iflong #1\fi} \extra1 \longtrue \extra2", "2"),
        (r"\let\ifshort\iffalse \ifshort 1\ifnum 1>0 2\else 3\fi\else 4\fi", "4"),
        (r"\iffalse { $ \ifthenelse{}{}{} \iff \newif\ifx \fi 1", "1"),
        (
            r"\newtoggle{full} \iftoggle{full}{1}{2} \toggletrue{full} \iftoggle{full}{3}{4} \nottoggle{full}{5}{6}",
            "236",
        ),
        (r"\newboolean{full} \setboolean{full}{true} \ifthenelse{\boolean{full}}{1}{2} \ifbool{full}{3}{4}", "13"),
        (r"\newbool{full} {\booltrue{full}} \notbool{full}{1}{2}", "1"),
        (r"\sout{1} 2 \replaced[id=a]{3}{4} \deleted{5}", "23"),
        (r"\iftrue 1\else 2\fi \if0 3\fi", "1"),
        (r"\newcommand\blind{1} \if1\blind 5\fi \if0\blind 6\fi", "5"),
        (r"\def\level{12} \ifnum\level>3 a\else b\fi \ifnum\level=1 c\fi", "a"),
        (r"\def\k{1} \ifdefined\k a\fi \ifx\k\undefined b\fi", "a"),
        (r"\def\off{\iffalse} 1 \def\on{\fi} 2 \off 3\fi", "12"),
        (r"\excludecomment{draft} \begin{draft} { 1 \end{draft} 2", "2"),
        (r"\NewEnviron{aside}{} \begin{aside} 1 \end{aside} 2", "2"),
        (r"\newenvironment{cut}{\comment}{\endcomment} \begin{cut} 1 \end{cut} 2", "2"),
        (r"\AtBeginDocument{\def\k{2}} \def\k{1} \begin{document} \k \end{document} 3", "2"),
        (r"\def\k{1} \renewrobustcmd{\k}{2} \k", "2"),
        (r"\def\k{1} \expandafter\def\csname k\endcsname{2} \k", "2"),
        (r"\makeatletter \def\my@k{1} \def\k{\my@k} \makeatother \k", "1"),
        (r"\def\({a} \def\){b} \( \)", "ab"),
        ("1 \\endinput 2\n3", "12"),
    ],
)
def test_tex_is_followed(printed, text, expected):
    assert printed(text) == expected


@pytest.mark.parametrize(
    "change",
    [
        r"\ifpdf \def\k{2} \fi",
        r"\iftoggle{x}{}{\def\k{2}}",
        r"\@ifpackageloaded{x}{\renewcommand\k{2}}{}",
        r"\patchcmd{\k}{1}{2}{}{}",
        r"\csdef{k}{2}",
        r"\edef\k{\k\k}",
        r"\DeclarePairedDelimiterX\k[1]{}{}{}",
        r"\newenvironment{twice}{\def\k{2}}{} \begin{twice}",
        r"\def\reset{\ifmmode\else\def\k{2}\fi} \reset",
        r"\newif\iflong \ifpdf\longtrue\fi \iflong\def\k{2}\fi",
    ],
)
def test_a_meaning_in_doubt_is_not_guessed(printed, change):
    assert printed(rf"\def\k{{1}} {change} \k").endswith("?")


def test_a_formula_with_an_open_conditional_is_unread(claims):
    assert "which branch" in claims(r"\[ 2 = \ifpdf 1 \else 2 \fi \]")[0]


@pytest.mark.parametrize(
    ("text", "files", "expected"),
    [
        (r"\import{a/}{b} \input{c}", {"a/b.tex": r"\input{c}", "a/c.tex": "1", "c.tex": "2"}, "12"),
        (r"\import{a/}{b}", {"a/b.tex": r"\subimport{d/}{c}", "a/d/c.tex": "1", "d/c.tex": "2"}, "1"),
        (r"\subfile{a/b} 2", {"a/b.tex": r"\begin{document}\input{c}\end{document} 3", "a/c.tex": "1"}, "12"),
        (r"\makeatletter\def\input@path{{x/}{y/}}\makeatother \input c", {"y/c.tex": "1"}, "1"),
        (r"\IfFileExists{c.tex}{1}{2} \IfFileExists{d}{3}{4}", {"c.tex": "9"}, "14"),
        (r"\InputIfFileExists{c}{1}{2} \InputIfFileExists{d}{3}{4}", {"c.tex": "9"}, "194"),
        (r"\input glyphtounicode \input{epsf.tex} \input{amssym.def} \input{gone}", {}, "!"),
        (r"\usepackage{amsmath,a} \k", {"a.sty": r"\RequirePackage{a,b}", "b.sty": r"\def\b@k{1}\let\k\b@k"}, "1"),
        (r"\documentclass[11pt]{own} \k", {"own.cls": r"\LoadClass{article} \def\k{1}"}, "own1"),
    ],
)
def test_inputs_are_found_where_tex_finds_them(printed, text, files, expected):
    assert printed(text, files) == expected


def test_a_class_keeps_sections_and_displays_what_they_are(read, tmp_path):
    (tmp_path / "journal.cls").write_text(
        r"\def\section{\@startsection{section}} \renewenvironment{equation}{$$}{\eqno$$} \def\label#1{\@bsphack}"
        r"\catcode`\}=2 $ \newtheorem{res}{Lemma}"
    )
    text = r"\documentclass{journal} \section{Sums} \begin{equation} 1 < 2 \label{a} \end{equation}"
    steps = document_steps(read(text + r"\begin{res} $2 < 3$ \end{res}"))
    assert [(step.id, str(step.claim)) for step in steps] == [
        ("Sums, step 1", "1 < 2"),
        ("Lemma 1, statement", "2 < 3"),
    ]


@pytest.mark.parametrize(
    ("front", "files"),
    [
        ("", {"_output.yml": "pdf_document:\n  includes:\n    in_header: [tex/a.tex]", "tex/a.tex": r"\def\k{7}"}),
        ("", {"_quarto.yml": "format:\n  pdf:\n    include-in-header:\n      - file: a.tex", "a.tex": r"\def\k{7}"}),
        ("", {"_quarto.yml": "include-before-body: a.html", "a.html": r"<div>\(\newcommand{\k}{7}\)</div>"}),
        (
            "",
            {"_config.yml": "sphinx:\n  config:\n    mathjax3_config:\n      tex:\n        macros:\n          k: '7'"},
        ),
        ("", {"_bookdown.yml": "", "index.Rmd": "---\nheader-includes: \\def\\k{7}\n---\n$$1 = 2$$"}),
        ("---\nheader-includes:\n  - \\newcommand{\\k}{7}\ndate: !r Sys.Date()\n---\n", {}),
        ("", {"_bookdown.yml": "", "index.Rmd": "# Preface\n\n\\newcommand{\\k}{7}\n\n$$1 = 2$$"}),
        ("---\nmath:\n  '\\k': '7'\n---\n", {}),
        ("```{r, child='a.Rmd'}\n```\n", {"part/a.Rmd": r"\newcommand{\k}{7}"}),
        ("```{r}\n#| child: a.Rmd\n```\n", {"part/a.Rmd": r"$\newcommand{\k}{7}$"}),
        ("{{< include ../_a.qmd >}}\n", {"_quarto.yml": "", "_a.qmd": r"\newcommand{\k}{7}"}),
    ],
)
def test_a_page_has_the_macros_of_its_book(printed, tmp_path, front, files):
    printed(front + "\n$$ \\k > 1 $$", files, "part/page.Rmd")
    assert [str(step.claim) for step in document_steps(read_latex(tmp_path / "part/page.Rmd"))] == ["7 > 1"]


@pytest.mark.parametrize(("settings", "cause"), [("in_header: gone.tex", "gone.tex"), ("in_header: [", "YAML")])
def test_a_books_broken_settings_are_a_finding(claims, tmp_path, settings, cause):
    (tmp_path / "_output.yml").write_text(settings)
    step, finding = claims("$$ 1 < 2 $$", name="page.Rmd")
    assert step == "1 < 2" and cause in finding
