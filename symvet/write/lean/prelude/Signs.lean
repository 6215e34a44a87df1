/-! ## Signs

The rest serves the proofs only. `Has s x` says that the sign of `x` is in the set `s`. A formula has the sign of its
`truth`. A rule names its result `u`, and `rfl` checks that `u` covers what the operands allow. -/

structure Signs where
  (below at0 above : Bool)

namespace Signs
abbrev none : Signs := ⟨false, false, false⟩
abbrev neg : Signs := ⟨true, false, false⟩
abbrev zero : Signs := ⟨false, true, false⟩
abbrev nonpos : Signs := ⟨true, true, false⟩
abbrev pos : Signs := ⟨false, false, true⟩
abbrev nonzero : Signs := ⟨true, false, true⟩
abbrev nonneg : Signs := ⟨false, true, true⟩
abbrev any : Signs := ⟨true, true, true⟩

def within (s t : Signs) : Bool := (!s.below || t.below) && (!s.at0 || t.at0) && (!s.above || t.above)
def meet (s t : Signs) : Signs := ⟨s.below && t.below, s.at0 && t.at0, s.above && t.above⟩
def others (s : Signs) : Signs := ⟨!s.below, !s.at0, !s.above⟩
def negated (s : Signs) : Signs := ⟨s.above, s.at0, s.below⟩
def size (s : Signs) : Signs := ⟨false, s.at0, s.below || s.above⟩
def plus (s t : Signs) : Signs :=
  ⟨s.below || t.below, s.at0 && t.at0 || s.below && t.above || s.above && t.below, s.above || t.above⟩
def times (s t : Signs) : Signs :=
  ⟨s.below && t.above || s.above && t.below, s.at0 || t.at0, s.below && t.below || s.above && t.above⟩
def least (s t : Signs) : Signs :=
  ⟨s.below || t.below, s.at0 && (t.at0 || t.above) || s.above && t.at0, s.above && t.above⟩
def greatest (s t : Signs) : Signs := (s.negated.least t.negated).negated
def test (s r : Signs) : Signs := ⟨!s.within r, false, !s.within r.others⟩
end Signs

structure Has (s : Signs) (x : K) : Prop where
  cases : x < 0 ∧ s.below ∨ x = 0 ∧ s.at0 ∨ 0 < x ∧ s.above

def truth (K : Type) [OrderedField K] (p : Prop) : K := if p then 1 else -1

theorem has_iff {s : Signs} {x : K} : Has s x ↔ x < 0 ∧ s.below ∨ x = 0 ∧ s.at0 ∨ 0 < x ∧ s.above :=
  ⟨Has.cases, Has.mk⟩

theorem has_truth {s : Signs} {p : Prop} : Has s (truth K p) ↔ p ∧ s.above ∨ ¬p ∧ s.below := by
  simp only [has_iff, truth]; grind

/-- Unfolds the rules of signs, and decides what is left, which is linear. -/
local macro "signs" : tactic => `(tactic| (
  try simp only [has_truth] at *
  try simp only [has_iff, Signs.within, Signs.meet, Signs.others, Signs.negated, Signs.size, Signs.plus, Signs.times,
    Signs.least, Signs.greatest, Signs.test, sign, abs, min, max] at *
  grind (splits := 40)))

namespace Has
variable {s t r : Signs} {x y : K} {p q : Prop}

theorem widen (u : Signs) (a : Has s x) (ok : s.within u) : Has u x := by signs
theorem any (x : K) : Has .any x := by signs
theorem meet (u : Signs) (a : Has s x) (b : Has t x) (ok : (s.meet t).within u) : Has u x :=
  widen u (by clear ok; signs) ok
theorem absurd (a : Has .none x) : False := by signs
theorem same (e : x = y) (a : Has s y) : Has s x := e ▸ a
theorem exclude (u s : Signs) (x : K) (ok : s.others.within u) (no : Has s x → False) : Has u x :=
  widen u (by clear ok; signs) ok
theorem ne (a : Has s x) (ok : s.within .nonzero) : x ≠ 0 := by signs

theorem zero : Has .zero (0 : K) := by signs
theorem one : Has .pos (1 : K) := by signs
theorem num (n : Nat) (ok : Nat.blt 0 n) : Has .pos (OfNat.ofNat n : K) := by
  have := OrderedRing.pos_natCast_of_pos (R := K) n (by simpa using ok)
  exact ⟨.inr (.inr ⟨Semiring.ofNat_eq_natCast (α := K) n ▸ this, rfl⟩)⟩
theorem neg (u : Signs) (a : Has s x) (ok : s.negated.within u) : Has u (-x) := widen u (by clear ok; signs) ok
theorem add (u : Signs) (a : Has s x) (b : Has t y) (ok : (s.plus t).within u) : Has u (x + y) :=
  widen u (by clear ok; signs) ok
theorem minus (u : Signs) (a : Has s x) (b : Has t (-y)) (ok : (s.plus t).within u) : Has u (x - y) :=
  same (Ring.sub_eq_add_neg x y) (add u a b ok)
theorem sub (u : Signs) (a : Has s x) (b : Has t y) (ok : (s.plus t.negated).within u) : Has u (x - y) :=
  minus u a (neg t.negated b (by rcases t with ⟨_ | _, _ | _, _ | _⟩ <;> rfl)) ok
theorem mul (u : Signs) (a : Has s x) (b : Has t y) (ok : (s.times t).within u) : Has u (x * y) := by
  refine widen u ?_ ok
  rcases a with ⟨⟨a, i⟩ | ⟨a, i⟩ | ⟨a, i⟩⟩ <;> rcases b with ⟨⟨b, j⟩ | ⟨b, j⟩ | ⟨b, j⟩⟩ <;>
    simp [has_iff, Signs.times, Semiring.zero_mul, Semiring.mul_zero, OrderedRing.mul_pos,
      OrderedRing.mul_pos_of_neg_of_neg, OrderedRing.mul_neg_of_pos_of_neg, OrderedRing.mul_neg_of_neg_of_pos, *]
theorem div (u : Signs) (a : Has s x) (b : Has t y) (ok : (s.times t).within u) : Has u (x / y) := by
  refine same (Field.div_eq_mul_inv x y) (mul u a ⟨?_⟩ ok)
  simpa only [Field.IsOrdered.inv_neg_iff, Field.inv_eq_zero_iff, Field.IsOrdered.inv_pos_iff] using b.cases
theorem square (a : Has s x) : Has s.size (x ^ 2) := by
  have := OrderedRing.sq_pos (a := x)
  have : x = 0 → x ^ 2 = 0 := by grind
  generalize x ^ 2 = y at *
  signs
theorem pow0 (x : K) : Has .pos (x ^ 0) := same (Semiring.pow_zero x) one
theorem odd (k : Nat) (a : Has s x) : Has s (x ^ (2 * k + 1)) := by
  induction k with
  | zero => exact same (Semiring.pow_one x) a
  | succ k ih =>
    refine same (Semiring.pow_add x (2 * k + 1) 2) (mul s ih a.square ?_)
    rcases s with ⟨_ | _, _ | _, _ | _⟩ <;> rfl
theorem even (k : Nat) (a : Has s x) : Has s.size (x ^ (2 * k + 2)) := by
  induction k with
  | zero => exact a.square
  | succ k ih =>
    refine same (Semiring.pow_add x (2 * k + 2) 2) (mul _ ih a.square ?_)
    rcases s with ⟨_ | _, _ | _, _ | _⟩ <;> rfl
theorem pow (u : Signs) (k : Nat) (a : Has s x)
    (ok : (bif k.beq 0 then .pos else bif (k % 2).beq 0 then s.size else s).within u) : Has u (x ^ k) := by
  refine widen u ?_ ok
  obtain rfl | h | h : k = 0 ∨ k = 2 * (k / 2) + 1 ∨ k = 2 * (k / 2 - 1) + 2 := by omega
  · exact pow0 x
  · rw [h]; simpa [Nat.add_mod, Nat.beq] using odd (k / 2) a
  · rw [h]; simpa [Nat.add_mod, Nat.beq] using even (k / 2 - 1) a
theorem sign (u : Signs) (a : Has s x) (ok : s.within u) : Has u (sign x) := widen u (by clear ok; signs) ok
theorem abs (u : Signs) (a : Has s x) (ok : s.size.within u) : Has u (abs x) := widen u (by clear ok; signs) ok
theorem min (u : Signs) (a : Has s x) (b : Has t y) (ok : (s.least t).within u) : Has u (min x y) :=
  widen u (by clear ok; signs) ok
theorem max (u : Signs) (a : Has s x) (b : Has t y) (ok : (s.greatest t).within u) : Has u (max x y) :=
  widen u (by clear ok; signs) ok

theorem given (h : p) : Has .pos (truth K p) := by signs
theorem denied (h : ¬p) : Has .neg (truth K p) := by signs
theorem either (p : Prop) : Has .nonzero (truth K p) := by signs
theorem not (u : Signs) (a : Has s (truth K p)) (ok : s.negated.within u) : Has u (truth K (¬p)) :=
  widen u (by clear ok; signs) ok
theorem and (u : Signs) (a : Has s (truth K p)) (b : Has t (truth K q)) (ok : (s.least t).within u) :
    Has u (truth K (p ∧ q)) := widen u (by clear ok; signs) ok
theorem or (u : Signs) (a : Has s (truth K p)) (b : Has t (truth K q)) (ok : (s.greatest t).within u) :
    Has u (truth K (p ∨ q)) := widen u (by clear ok; signs) ok
theorem rel (u : Signs) (e : p ↔ Has r x) (a : Has s x) (ok : (s.test r).within u) : Has u (truth K p) :=
  widen u (by clear ok; signs) ok
theorem ofRel (u : Signs) (e : p ↔ Has r x) (a : Has s (truth K p))
    (ok : (!s.above || r.within u) && (!s.below || r.others.within u)) : Has u x := by signs
theorem ofNot (u : Signs) (a : Has s (truth K (¬p))) (ok : s.negated.within u) : Has u (truth K p) :=
  widen u (by clear ok; signs) ok
theorem andLeft (a : Has .pos (truth K (p ∧ q))) : Has .pos (truth K p) := by signs
theorem andRight (a : Has .pos (truth K (p ∧ q))) : Has .pos (truth K q) := by signs
theorem orLeft (a : Has .neg (truth K (p ∨ q))) : Has .neg (truth K p) := by signs
theorem orRight (a : Has .neg (truth K (p ∨ q))) : Has .neg (truth K q) := by signs

theorem eq (a : Has s (x - y)) (ok : s.within .zero) : x = y := by signs
theorem signNeg (a : Has s x) (ok : s.within .neg) : Symvet.sign x = -1 := by signs
theorem signZero (a : Has s x) (ok : s.within .zero) : Symvet.sign x = 0 := by signs
theorem signPos (a : Has s x) (ok : s.within .pos) : Symvet.sign x = 1 := by signs
theorem absSame (a : Has s x) (ok : s.within .nonneg) : Symvet.abs x = x := by signs
theorem absNeg (a : Has s x) (ok : s.within .nonpos) : Symvet.abs x = -x := by signs
theorem minLeft (a : Has s (x - y)) (ok : s.within .nonpos) : Symvet.min x y = x := by signs
theorem minRight (a : Has s (x - y)) (ok : s.within .nonneg) : Symvet.min x y = y := by signs
theorem maxLeft (a : Has s (x - y)) (ok : s.within .nonneg) : Symvet.max x y = x := by signs
theorem maxRight (a : Has s (x - y)) (ok : s.within .nonpos) : Symvet.max x y = y := by signs
end Has

theorem Zero.neg (x : K) : x < 0 ↔ Has .neg x := by signs
theorem Zero.zero (x : K) : x = 0 ↔ Has .zero x := by signs
theorem Zero.nonpos (x : K) : x ≤ 0 ↔ Has .nonpos x := by signs
theorem Zero.pos (x : K) : x > 0 ↔ Has .pos x := by signs
theorem Zero.nonzero (x : K) : x ≠ 0 ↔ Has .nonzero x := by signs
theorem Zero.nonneg (x : K) : x ≥ 0 ↔ Has .nonneg x := by signs
theorem Gap.neg (x y : K) : x < y ↔ Has .neg (x - y) := by signs
theorem Gap.zero (x y : K) : x = y ↔ Has .zero (x - y) := by signs
theorem Gap.nonpos (x y : K) : x ≤ y ↔ Has .nonpos (x - y) := by signs
theorem Gap.pos (x y : K) : x > y ↔ Has .pos (x - y) := by signs
theorem Gap.nonzero (x y : K) : x ≠ y ↔ Has .nonzero (x - y) := by signs
theorem Gap.nonneg (x y : K) : x ≥ y ↔ Has .nonneg (x - y) := by signs
