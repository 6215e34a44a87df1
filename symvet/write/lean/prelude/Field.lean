set_option autoImplicit false
set_option linter.unusedVariables false
set_option linter.unusedSectionVars false
set_option maxRecDepth 1000000
set_option maxHeartbeats 0

noncomputable section
namespace Symvet
open Lean.Grind Classical

/-! ## What the statements use -/

/-- A linearly ordered field, such as the real numbers. As always in Lean, `x / 0 = 0`. -/
class OrderedField (K : Type) extends
  Field K, LE K, LT K, Std.IsLinearOrder K, Std.LawfulOrderLT K, OrderedRing K

/-- There is one. -/
example : OrderedField Rat := {}

variable {K : Type} [OrderedField K]

def sign (x : K) : K := if x < 0 then -1 else if x = 0 then 0 else 1
def abs (x : K) : K := if x < 0 then -x else x
def min (x y : K) : K := if x ≤ y then x else y
def max (x y : K) : K := if x ≤ y then y else x
