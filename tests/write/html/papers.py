"""Small manuscripts for the tests of the page."""

SQUARES = r"""\documentclass{article}
\usepackage{amsmath,amsthm}
\newtheorem{theorem}{Theorem}[section]
\newcommand{\sq}[1]{\left(#1\right)^2}
\newcommand{\name}{G\"odel}
\title{On squares of $x$}
\author{A. Writer\thanks{Unprinted.}}
\begin{document}
\maketitle
% symvet: claim all
\section{Sums} \label{sums}
As \name{} knew --- see \cite{book} --- a \emph{square}\footnote{Of a real.} is shown in \eqref{last}. % unprinted
\begin{theorem}[Expansion] \label{expansion}
\begin{equation} \sq{x+1} = x^2 + 2x + 1 \label{first} \end{equation}
\end{theorem}
\begin{proof}
\begin{align}
\sq{x+1} &= (x+1)(x+1) \tag{A1} \\
  &= x(x+1) + x + 1 \tag{A2} \\
  &= x^2 + x - x + 1 \tag{A3} \\
  &= x^2 + 2x + 1 \tag{A4} \label{last}
\end{align}
\end{proof}
\section{Differences}
Theorem~\ref{expansion} of Section~\ref{sums} has twins:
\[ (a-b)^2 = a^2 + 2ab + b^2, \qquad (y_1 + y_2)^2 = y_1^2 + 2 y_1 y_2 + y_1^2 \]
\begin{theorem} \[ (u+v)(u-v) = u^2 + v^2 \] \end{theorem}
\begin{theorem} If $s > t$ and $t > 0$, then \[ s^2 > t^2. \] \end{theorem}
\begin{thebibliography}{9} \bibitem{book} A book. \end{thebibliography}
\end{document}
"""

RESUMED = r"""\documentclass{article}
\begin{document}
% symvet: claim all
\[ (x+2)^2 = (x+2)(x+2) \]
Note in passing that
\[ 2 \cdot 2 = 4. \]
% symvet: link line 4 = line 9
The first of these is thus
\[ x^2 + 4x + 5 \]
\end{document}
"""

DEFINED = r"""\documentclass{article}
\begin{document}
% symvet: claim all
Put \[ d := x^2 + 2xy - y^2. \]
Then \[ d + 1 = (x+y)^2 + 1 \]
and \[ 2d = 2(x+y)^2. \]
\end{document}
"""

UNREAD = "# Forms\n\n" + "".join(
    rf"Case {count} has $$\omega_{count} \wedge \mystery{{\eta}} \subseteq \frac{{A_{count}}}{{B}} \odot (C$$" + "\n\n"
    for count in range(1, 9)
)

NOTES = r"""---
title: A *note* <b>
---
## First {#start}

Some *words*, `code` and [a link](https://example.org), then

$$ \label{eq:one} (x+1)^2 = x^2 + 2x + 1 $$

1. one
2. two, by \eqref{eq:one}

| left | right |
|---|---|
| $|x|$ | 2 |

<script>alert(1)</script> <img src="x.png"> ![a plot](plot.png)
"""

SOURCES = {
    "squares.tex": SQUARES,
    "resumed.tex": RESUMED,
    "defined.tex": DEFINED,
    "unread.md": UNREAD,
    "notes.md": NOTES,
}
